import { resolve } from 'node:path';
import {
  dayOf,
  knownBefore,
  PatientIndex,
  writeFeatures,
  type FeatureOptions,
  type FeatureTotals,
  type Histories,
} from '@medvec/applications';
import { InputError, type Embedding } from '@medvec/core';
import { withStages } from '@medvec/runner';
import type { Services } from '@medvec/sdk';
import { ConceptSpace } from '@medvec/vectors';
import { builtIns } from './built-ins.js';
import { filesBehind } from './embedding-files.js';
import type { OpenExperimentConfig } from './experiment-config.js';
import { readIndexDates, type IndexDateFile } from './index-dates.js';
import { patientFeatures } from './output-kinds.js';
import { prepareOutputs, type ReplaceOptions } from './prepare-outputs.js';
import type { ServiceOptions } from './services.js';

export interface PatientOptions extends ServiceOptions {
  /** The name of one of the experiment's sources. It may be left out where there is only one. */
  source?: string;
  vectors: Embedding;
  /** Nothing known on or after it is used: one day for all, such as `2010-01-31`, or a table with one a patient. */
  indexDate?: string | IndexDateFile;
}

type Config = string | OpenExperimentConfig;

/** Writes a row for each patient of a source, with the pooled vectors of their concepts. */
export function writePatientFeatures(
  config: Config,
  options: PatientOptions & FeatureOptions & ReplaceOptions,
): Promise<FeatureTotals> {
  return withHistories(config, options, (histories, services) =>
    writeFeatures(histories, options.vectors, options, services),
  );
}

/** Reads a source's patients into memory, to search for similar ones. */
export function indexPatients(config: Config, options: PatientOptions): Promise<PatientIndex> {
  return withHistories(config, options, (histories, services) =>
    PatientIndex.of(histories, new ConceptSpace(options.vectors), services),
  );
}

function withHistories<Value>(
  config: Config,
  { source, vectors, indexDate, out, force, ...options }: PatientOptions & ReplaceOptions & { out?: string },
  use: (histories: Histories, services: Services) => Promise<Value>,
): Promise<Value> {
  const { plugins, threads, signal, onProgress, container } = options;
  const serviceOptions = { plugins, threads, signal, onProgress, container };
  return withStages(builtIns, config, serviceOptions, async (graph) => {
    const { experiment, host } = graph;
    const services = host.services('patients');
    const inputs = [
      ...experiment.references.flatMap((reference) => (reference.to === 'path' ? reference.pattern : [])),
      ...filesBehind(vectors),
      ...(typeof config === 'string' ? [resolve(config)] : []),
      ...(typeof indexDate === 'object' ? [resolve(indexDate.path)] : []),
    ];
    if (out !== undefined)
      await prepareOutputs([out], { kind: patientFeatures, inputs, force }, services.tables);
    const { name, events: histories } = await graph.source(source);
    if (!histories) throw new InputError(`The source "${name}" has no patients. Name a source of claims.`);
    if (indexDate === undefined) return use(histories, services);
    const index =
      typeof indexDate === 'string' ? dayOf(indexDate) : await readIndexDates(indexDate, services);
    return use(knownBefore(histories, index, services.log), services);
  });
}
