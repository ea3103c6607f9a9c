import { OneOrMany, Options, Path, Type, type Fault, type Static } from '@medvec/sdk';

const languageModelOptions = Options({
  path: Path('Plain text such as your patients write, a sentence a line.'),
  order: Type.Integer({
    minimum: 1,
    maximum: 5,
    default: 3,
    description: 'The longest run of words counted.',
  }),
});

export const abbreviationsOption = Type.Boolean({
  default: true,
  description: `Spell out the abbreviations that the reader knows, such as "bp" and "can't".`,
});

/** The `lexical` option of a model, with the defaults that suit it. */
export function lexicalOptions(defaults: { spelling: boolean }) {
  return Options(
    {
      abbreviations: abbreviationsOption,
      mappings: Type.Optional(
        OneOrMany(Path('A table with the columns `from` and `to`.'), {
          description: 'Your own abbreviations and slang. They take precedence over the built-in ones.',
        }),
      ),
      spelling: Type.Boolean({
        default: defaults.spelling,
        description: 'Replace a word that the model does not know with the likeliest near spelling.',
      }),
      languageModels: Type.Optional(
        Type.Array(languageModelOptions, {
          description: 'More text by which to rank spellings, besides the examples and the terminology.',
        }),
      ),
      stopWords: Type.Boolean({
        default: false,
        description: 'Remove words such as "the" and "my". Negations always stay.',
      }),
      stem: Type.Optional(
        Type.Boolean({
          description:
            'Cut English words to their Porter stems. By default it is on, unless the reader has no `language`, like `none`.',
        }),
      ),
    },
    { default: {}, description: 'How phrases and names are tidied before the model sees them.' },
  );
}

export type LexicalOptions = Static<ReturnType<typeof lexicalOptions>>;

export function checkLexical({ lexical }: { lexical: LexicalOptions }): Fault[] {
  if (lexical.spelling || !lexical.languageModels?.length) return [];
  const message = 'Language models serve only to rank spellings. Set `spelling: true`, or remove them.';
  return [{ option: ['lexical', 'languageModels'], message }];
}
