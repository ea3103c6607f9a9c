export { InputError, isInputError, rootContainer as container } from '@medvec/core';
export type { Candidate, Difference, Embedding, Results, Score, SourceSummary } from '@medvec/core';
export type { Checked, PlannedStage, RunEvent } from '@medvec/runner';
export { ConceptSpace, type Drift, type Neighbour, type NeighbourOptions } from '@medvec/vectors';
export { toSql, toValueSet } from '@medvec/code-lists';
export type { ExpandedConcept, ValueSet } from '@medvec/code-lists';
export type { ConceptMatch, PatientIndex, SimilarPatient } from '@medvec/patients';
export { findRelated, type Related, type RelatedConcept, type RelatedOptions } from './related.js';
export { expandQuery, listTotals, saveExpansion, type Query } from './code-lists.js';
export { carryList, type CarryOptions, type CarryQuery } from './carry-list.js';
export type { CarriedCode } from '@medvec/code-lists';
export { findDrift } from './drift.js';
export { exportEmbedding, loadEmbedding } from './embedding-files.js';
export { exportEvents, indexPatients, writePatientFeatures, type PatientOptions } from './patients.js';
export type { ExperimentConfig, OpenExperimentConfig } from './experiment-config.js';
export { initExperiment, type InitOptions } from './init-experiment.js';
export { tokens } from '@medvec/sdk';
export {
  checkExperiment,
  planExperiment,
  runExperiment,
  type Run,
  type RunOptions,
} from './run-experiment.js';
export { shareCounts, type CountsOptions } from './share-counts.js';
export { loadNormaliser, normalise, normaliseFile, type PhraseFileOptions } from './normalise.js';
export type { Answer, AnswerOptions } from '@medvec/coding';
export { annotate, annotateFile, type AnnotateOptions } from './annotate.js';
export type { Finding, Mention, TextReader } from '@medvec/core';
