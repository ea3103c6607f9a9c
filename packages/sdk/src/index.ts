// Declaring a plugin and its options
export { definePlugin, EmbeddingName, NestedPlugin, NormaliserName, SourceName } from '@medvec/core';
export { listOf, OneOrMany, Options, Path } from '@medvec/core';
export type { Fault, OptionPath, Plugin, PluginChoice } from '@medvec/core';
export { expandPath, matchPaths } from '@medvec/tables';
export { default as Type, type Static, type TObject } from 'typebox';

// Services
export { inject, injectable } from '@medvec/core';
export type {
  Checkpoint,
  Container,
  Log,
  PluginFactory,
  Progress,
  Random,
  RandomStreams,
} from '@medvec/core';
export type { Kernels } from '@medvec/kernels';
export type { Tables } from '@medvec/tables';
export { servicesOf, tokens, type Services } from './services.js';

// The four kinds, and what they take and give
export { CorpusWriter, Gate, requireCapability, type Capabilities } from '@medvec/core';
export type { Block, ConceptSource, Corpus, Counting, DataReport, Graph, Recounting } from '@medvec/core';
export type { AttritionStep, Calibration, Person } from '@medvec/core';
export type { SourceSummary, Vocabulary } from '@medvec/core';
export type { EventQuery, PatientEvent, PatientEvents, PatientRow, PatientTable } from '@medvec/core';
export { eventsAt, noDay, type EventBatch } from '@medvec/core';
export { createEmbedding, dimensionsOf, vectorAt } from '@medvec/core';
export type { Embedding, TrainedEmbedding, Trainer, WeightedSource } from '@medvec/core';
export { nearestNeighbours } from '@medvec/vectors';
export type {
  EmbeddingEvaluator,
  Evaluator,
  Measurement,
  NormaliserEvaluator,
  NormaliserTrial,
} from '@medvec/core';
export type {
  Candidate,
  Example,
  Normaliser,
  NormaliserData,
  NormaliserModel,
  NormaliserRecord,
  Term,
} from '@medvec/core';
export type { Finding, LabelledDocument, Mention, PhraseReading, TextReader } from '@medvec/core';
export type {
  Context,
  Language,
  NoteSentence,
  PhraseEvidence,
  Reader,
  ReaderFinding,
  Wordings,
} from '@medvec/core';

// Keys
export { bareCode, canonicalKey, conceptKey, systemOf } from '@medvec/codes';
export { compareText, indexKeys } from '@medvec/core';

// Errors and messages
export { message, total, type Message } from '@medvec/core';
export {
  countOf,
  formatCount,
  formatShare,
  InputError,
  isInputError,
  messageOf,
  nearestFirst,
} from '@medvec/core';

// Reading each thing once, and only when it is asked for
export { addTo, countBelow, dot, once, remember, sumOf } from '@medvec/core';
