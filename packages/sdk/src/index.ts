// Declaring a plugin and its options
export { definePlugin, EmbeddingName, NestedPlugin, NormaliserName, SourceName } from '@medvec/core';
export { OneOrMany, Options, Path } from '@medvec/core';
export type { Fault, OptionPath, Plugin, PluginChoice } from '@medvec/core';
export { expandPath } from '@medvec/tables';
export { default as Type, type Static } from 'typebox';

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

// The five kinds, and what they take and give
export { CorpusWriter, Gate, requireCapability, type Capabilities } from '@medvec/core';
export type { Block, ConceptSource, Corpus, Counting, DataReport, Graph, Recounting } from '@medvec/core';
export type { Person } from '@medvec/core';
export type { SourceSummary, Vocabulary } from '@medvec/core';
export type { EventQuery, PatientEvent, PatientEvents, PatientRow, PatientTable } from '@medvec/core';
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
export type { Candidate, Example, Normaliser, NormaliserData, NormaliserModel, Term } from '@medvec/core';
export type { Finding, LabelledDocument, Mention, PhraseReading, TextReader } from '@medvec/core';
export type { Context, Language, NoteSentence, PhraseEvidence, Reader, ReaderFinding } from '@medvec/core';

// Keys
export { bareCode, canonicalKey, conceptKey, systemOf } from '@medvec/codes';

// Errors and messages
export { message, total, type Message } from '@medvec/core';
export { InputError, isInputError } from '@medvec/core';
