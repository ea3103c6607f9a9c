export { InputError, isInputError, rootContainer as container } from '@medvec/core';
export type { Candidate, Difference, Embedding, Results, Score, SourceSummary } from '@medvec/core';
export type { Checked, RunEvent } from '@medvec/runner';
export { ConceptSpace } from '@medvec/vectors';
export type { ExperimentConfig, OpenExperimentConfig } from './experiment-config.js';
export { tokens } from './plugin.js';
export { checkExperiment, runExperiment, type Run, type RunOptions } from './run-experiment.js';
export { shareCounts, type CountsOptions } from './share-counts.js';
