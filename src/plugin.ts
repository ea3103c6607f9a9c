import { tokens as coreTokens, type Token } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import type { Tables } from '@medvec/tables';

export {
  bareCode,
  canonicalKey,
  conceptKey,
  CorpusWriter,
  createEmbedding,
  definePlugin,
  dimensionsOf,
  EmbeddingName,
  expandPath,
  inject,
  injectable,
  InputError,
  NestedPlugin,
  Options,
  Path,
  systemOf,
  vectorAt,
} from '@medvec/core';
export type {
  Block,
  Candidate,
  Checkpoint,
  ConceptSource,
  Container,
  Corpus,
  Counting,
  DataReport,
  Embedding,
  EmbeddingEvaluator,
  Evaluator,
  Example,
  Fault,
  Graph,
  Log,
  Measurement,
  Normaliser,
  NormaliserData,
  NormaliserEvaluator,
  NormaliserModel,
  NormaliserTrial,
  PatientEvents,
  Plugin,
  PluginFactory,
  Progress,
  Random,
  RandomStreams,
  SourceSummary,
  Term,
  TrainedEmbedding,
  Trainer,
  Vocabulary,
  WeightedSource,
} from '@medvec/core';
export { nearestNeighbours } from '@medvec/vectors';
export { default as Type } from 'typebox';
export type { Kernels, Tables };

/** What a plugin may ask of its container. */
export const tokens = {
  ...coreTokens,
  tables: coreTokens.tables as Token<Tables>,
  kernels: coreTokens.kernels as Token<Kernels>,
};
