import {
  mapValues,
  type EmbeddingRecord,
  type TextReader,
  type NormaliserRecord,
  type Plugin,
  type Results,
} from '@medvec/core';
import {
  check,
  plan,
  run,
  withStages,
  type Checked,
  type PlannedStage,
  type GraphOptions,
} from '@medvec/runner';
import { ConceptSpace } from '@medvec/vectors';
import { builtIns } from './built-ins.js';
import type { ExperimentConfig, OpenExperimentConfig } from './experiment-config.js';
import type { ServiceOptions } from './services.js';

export type RunOptions = GraphOptions;

/** What results.json holds, with each embedding and normaliser ready to query. */
export interface Run extends Omit<Results, 'embeddings' | 'normalisers'> {
  embeddings: Record<string, ConceptSpace & EmbeddingRecord>;
  normalisers: Record<string, Pick<TextReader, 'rank' | 'read' | 'annotate'> & NormaliserRecord>;
}

/**
 * Runs an experiment, from an object or the path of a YAML file. It prints nothing, and writes a run folder
 * only if `out` is given. A fault in the config or the data rejects with an `InputError`.
 */
export function runExperiment(
  config: OpenExperimentConfig,
  options: RunOptions & { plugins: readonly Plugin[] },
): Promise<Run>;
export function runExperiment(
  config: OpenExperimentConfig & { plugins: readonly string[] },
  options?: RunOptions,
): Promise<Run>;
export function runExperiment(config: string | ExperimentConfig, options?: RunOptions): Promise<Run>;
export async function runExperiment(config: string | object, options: RunOptions = {}): Promise<Run> {
  const { results, embeddings, models } = await withStages(builtIns, config, options, (graph) =>
    run(graph, builtIns.version),
  );
  return {
    ...results,
    embeddings: mapValues(results.embeddings, (record, name) => {
      // As own properties, since the space has getters of some of the same names.
      const facts = Object.getOwnPropertyDescriptors(record);
      return Object.defineProperties(new ConceptSpace(embeddings[name]), facts) as Run['embeddings'][string];
    }),
    normalisers: mapValues(results.normalisers, (record, name) => ({
      ...record,
      rank: models[name].rank.bind(models[name]),
      read: models[name].read.bind(models[name]),
      annotate: models[name].annotate.bind(models[name]),
    })),
  };
}

/** Checks a config and reads its data, but trains nothing. */
export function checkExperiment(
  config: string | OpenExperimentConfig,
  options: ServiceOptions = {},
): Promise<Checked> {
  return withStages(builtIns, config, options, check);
}

/** The stages of an experiment, and which of them a run into `out` would reuse. It runs and writes nothing. */
export function planExperiment(
  config: string | OpenExperimentConfig,
  options: RunOptions = {},
): Promise<PlannedStage[]> {
  return withStages(builtIns, config, options, plan);
}
