import { EmbeddingName, NestedPlugin, OneOrMany, Options, SourceName, type PluginChoice } from '@medvec/core';
import { normaliserEntry } from '@medvec/coding';
import { ontologyOptions } from '@medvec/ontologies';
import { embeddingFileOptions } from '@medvec/vectors';
import Type, { type Static, type TSchema } from 'typebox';

const trainedEntry = Options({
  source: OneOrMany(SourceName('The name of a source.'), {
    description: 'The name of a source, or several to learn one space from.',
  }),
  weights: Type.Optional(
    Type.Array(Type.Number({ exclusiveMinimum: 0 }), {
      description: 'A weight for each source. Equal if left out.',
    }),
  ),
  trainer: NestedPlugin('trainer', {
    default: { use: 'affinity' },
    description: 'The trainer and its settings. A list in place of a setting makes a sweep.',
  }),
  seed: Type.Optional(
    Type.Integer({ description: "In place of the experiment's seed. A list makes a sweep." }),
  ),
});

const mappedEntry = Options({
  from: EmbeddingName('The embedding to map to another vocabulary, to align, or both.'),
  map: Type.Optional(
    Type.Array(ontologyOptions.map, {
      minItems: 1,
      description: 'Tables from old keys to new ones. They add up.',
    }),
  ),
  align: Type.Optional(
    EmbeddingName(
      'The embedding into whose space it is rotated, by the keys that they share, after any `map`.',
    ),
  ),
});

export type TrainedEntry = Static<typeof trainedEntry>;
export type MappedEntry = Static<typeof mappedEntry>;
export type FileEntry = Static<typeof embeddingFileOptions>;

export type EmbeddingEntry = TrainedEntry | MappedEntry | FileEntry;
export type EvaluatorEntry = PluginChoice & { embeddings?: string[] };

const embeddingEntry = Type.Unsafe<EmbeddingEntry>({
  type: 'object',
  if: { required: ['file'] },
  then: embeddingFileOptions,
  else: { if: { required: ['from'] }, then: mappedEntry, else: trainedEntry },
});

const evaluatorEntry = Type.Unsafe<EvaluatorEntry>({
  ...NestedPlugin('evaluator'),
  properties: {
    embeddings: Type.Array(EmbeddingName('The name of an embedding or a sweep.'), {
      minItems: 1,
      uniqueItems: true,
      description: 'The embeddings to compare. Left out, all those that match the ontology.',
    }),
  },
});

function Section<Entry extends TSchema>(entry: Entry, description: string) {
  return Type.Unsafe<Record<string, Static<Entry>>>({
    type: 'object',
    additionalProperties: entry,
    default: {},
    description,
  });
}

export const experimentSchema = Options({
  seed: Type.Integer({
    default: 1,
    description: 'Every random number follows from this and the name of the stage.',
  }),
  plugins: Type.Array(Type.String(), {
    default: [],
    description: 'Files or packages whose default export is a plugin.',
  }),
  labels: Type.Array(ontologyOptions.labels, { default: [], description: 'Tables of names for concepts.' }),
  sources: Section(NestedPlugin('source'), 'The data to learn from, by name.'),
  embeddings: Section(embeddingEntry, 'The embeddings to train, read or map, by name.'),
  evaluators: Section(evaluatorEntry, 'The measures to score by, by name.'),
  normalisers: Section(normaliserEntry, 'The normalisers to fit, by name.'),
});

/** A config with every default filled in and every sweep spelled out. */
export type ResolvedConfig = Static<typeof experimentSchema>;

export const sections = ['sources', 'embeddings', 'evaluators', 'normalisers'] as const;
export type Section = (typeof sections)[number];
