import { NestedPlugin, Options, Path, Type, type Fault, type Static } from '@medvec/sdk';
import { ontologyOptions } from '@medvec/sdk/ontologies';

export const foldMark = '{fold}';

const column = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));

const tableOptions = {
  path: Path('A file, or a glob of several. With `folds`, {fold} stands for each fold in turn.'),
  columns: Type.Optional(
    Type.Array(Type.String(), { minItems: 2, description: 'For a file with no header: all of its columns.' }),
  ),
  concept: column('The column of concepts, if it is not called `concept`.'),
  name: column("The column of the concepts' names, if it is not called `name`."),
};

const phrase = column('The column of phrases, if it is not called `phrase`.');

function examplesOptions(description: string) {
  return Type.Optional(Options({ ...tableOptions, phrase }, { description }));
}

/** One entry of `normalisers`. */
export const normaliserEntry = Options({
  train: examplesOptions(
    'Phrases and their concepts, or a PubTator file. A column of names, if any, adds to the terminology.',
  ),
  validation: examplesOptions('Phrases to calibrate on. Without it, parts of `train` are held out in turn.'),
  test: examplesOptions('Phrases to score the model on.'),
  terminology: Type.Optional(
    Options(
      { ...ontologyOptions.terminology.properties, ...tableOptions },
      {
        description:
          "Concepts and their names: MedDRA's llt.asc, RF2, an ICD-10 order file, OBO, MRCONSO.RRF, Athena's CONCEPT, or a table with a name a row. The first is the one shown.",
      },
    ),
  ),
  folds: Type.Optional(
    Type.Array(Type.Union([Type.Integer(), Type.String({ minLength: 1 })]), {
      minItems: 1,
      uniqueItems: true,
      description:
        "What {fold} stands for in the paths. Scores are means over the folds; the first's model is saved.",
    }),
  ),
  model: NestedPlugin('normaliser', { default: { use: 'ngrams' }, description: 'What ranks the concepts.' }),
  reader: NestedPlugin('reader', {
    default: { use: 'english' },
    description: 'What knows the language: it tells the findings of a text apart, and what is denied.',
  }),
  precision: Type.Number({
    minimum: 0.5,
    maximum: 1,
    default: 0.98,
    description: 'The share of automatic answers that must be right. Other answers are for review.',
  }),
  overrides: Type.Optional(
    Options(
      {
        path: Path('A file, or a glob of several.'),
        columns: tableOptions.columns,
        concept: tableOptions.concept,
        phrase,
      },
      {
        description:
          'Phrases whose concept you have decided, or a reviewed output of `normalise`. An empty concept means "not an event".',
      },
    ),
  ),
  threshold: Type.Number({
    minimum: 0,
    maximum: 1,
    default: 0,
    description: 'Candidates with a lower probability are not given, so a doubtful phrase gets no answer.',
  }),
});

export type NormaliserEntry = Static<typeof normaliserEntry>;

export const tableRoles = ['train', 'validation', 'test', 'terminology'] as const;

export type TableRole = (typeof tableRoles)[number];

/** The faults that the schema cannot state. */
export function checkEntry(entry: NormaliserEntry): Fault[] {
  if (!entry.train && !entry.terminology) {
    return [{ option: [], message: 'A normaliser needs `train`, `terminology` or both.' }];
  }
  const marked = tableRoles.filter((role) => entry[role]?.path.includes(foldMark));
  if (!entry.folds) {
    const message = `This path has ${foldMark}, so list what it stands for, as in \`folds: [0, 1, 2]\`.`;
    return marked.map((role) => ({ option: [role, 'path'], message }));
  }
  const needed = entry.train ? 'train' : 'test';
  if (marked.includes(needed)) return [];
  const message = `Every fold would be the same. Put ${foldMark} in the path of \`${needed}\`, or remove \`folds\`.`;
  return [{ option: ['folds'], message }];
}
