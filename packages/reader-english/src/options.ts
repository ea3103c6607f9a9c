import { Options, Type, type Static } from '@medvec/sdk';
import { everything, hypothetical, negated, past, someoneElse, uncertain, type Effect } from './context.js';
import { wordLists } from './tables/words.js';

const kind = (description: string, effect: Partial<Effect>) => ({ description, effect });

export const triggerKinds = {
  negated: kind('They deny what follows: "denies".', { forward: negated }),
  negatedAfter: kind('They deny what comes before them: "was excluded".', {
    backward: negated,
    closes: negated,
  }),
  notNegated: kind('They look like denials and are not, or end one: "not only".', { closes: negated }),
  past: kind('What follows is past: "history of".', { forward: past }),
  pastAfter: kind('What comes before them is past: "years ago".', { backward: past }),
  hypothetical: kind('What follows is only supposed: "risk of".', { forward: hypothetical, closes: negated }),
  uncertain: kind('What follows is in doubt: "concern for".', { forward: uncertain, isBrief: true }),
  uncertainAfter: kind('What comes before them is in doubt: "cannot be excluded".', { backward: uncertain }),
  someoneElse: kind(`What follows is someone else's: "mother".`, { forward: someoneElse, closes: past }),
  someoneElseAfter: kind(`What comes before them is someone else's: "in her mother".`, {
    backward: someoneElse,
  }),
  ends: kind('They end every scope: "however".', { closes: everything }),
};

const words = Type.String({ pattern: '\\S', maxLength: 100 });
const word = Type.String({ pattern: '^\\S+$', maxLength: 100 });

/** An option for each of a table's lists. */
function additions<Name extends string>(
  table: Record<Name, { description: string }>,
  item: typeof word,
  description: string,
) {
  const lists = Object.entries<{ description: string }>(table).map(
    ([name, { description }]) => [name, Type.Optional(Type.Array(item, { description }))] as const,
  );
  return Type.Optional(
    Type.Unsafe<Partial<Record<Name, string[]>>>(Options(Object.fromEntries(lists), { description })),
  );
}

/** All the rows stand in the config, so that a saved normaliser needs no other file. */
export const options = Options({
  triggers: additions(
    triggerKinds,
    words,
    'More words or phrases that give a context. Each replaces a built-in one of the same words.',
  ),
  abbreviations: Type.Optional(
    Type.Unsafe<Record<string, string>>({
      type: 'object',
      additionalProperties: words,
      description: 'More short forms, each with its long one, as in `{ sob: shortness of breath }`.',
    }),
  ),
  synonyms: Type.Optional(
    Type.Array(Type.Array(words, { minItems: 2 }), {
      description: 'More groups of words for one thing, as in `[[vomit, chunder]]`.',
    }),
  ),
  words: additions(wordLists, word, 'More single words for the lists that the rules go by.'),
});

export type EnglishOptions = Static<typeof options>;
