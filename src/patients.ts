import { resolve } from 'node:path';
import {
  knownBefore,
  PatientIndex,
  wholeHistories,
  writeEvents,
  writeFeatures,
  type EventBatches,
  type FeatureOptions,
  type FeatureTotals,
  type Histories,
} from '@medvec/patients';
import {
  InputError,
  listOf,
  requireDay,
  type ConceptSource,
  type Embedding,
  type HistoryWindow,
} from '@medvec/core';
import { withStages, type StageGraph } from '@medvec/runner';
import type { Services } from '@medvec/sdk';
import { ConceptSpace } from '@medvec/vectors';
import { builtIns } from './built-ins.js';
import { filesBehind } from './embedding-files.js';
import type { OpenExperimentConfig } from './experiment-config.js';
import { readIndexDates, type IndexDateFile } from './index-dates.js';
import type { ServiceOptions } from './services.js';
import { experimentFiles, writeOutput, type ReplaceOptions } from './write-output.js';

export interface SourceOptions extends ServiceOptions {
  /** The name of one of the experiment's sources. It may be left out where there is only one. */
  source?: string;
}

export interface PatientOptions extends SourceOptions, HistoryWindow {
  vectors: Embedding;
  /** Nothing known on or after it is used: one day for all, such as `2010-01-31`, or a table of patients and dates. */
  indexDate?: string | IndexDateFile;
}

type Config = string | OpenExperimentConfig;

/** Writes a row for each patient of a source, or each patient and index date, with their concepts' pooled vectors. */
export function writePatientFeatures(
  config: Config,
  options: PatientOptions & FeatureOptions & ReplaceOptions,
): Promise<FeatureTotals> {
  const { vectors, indexDate, lookBack } = options;
  const hasDates = typeof indexDate === 'object';
  const inputs = [...filesBehind(vectors), ...(hasDates ? [resolve(indexDate.path)] : [])];
  return writeFromSource(config, options, { command: 'patients', inputs }, async (source, out, services) => {
    const { holdsOut, until } = source;
    const cohort = { holdsOut, until, hasDates, windows: listOf(lookBack).length || 1 };
    const histories = await historiesOf(source, options, services);
    return writeFeatures(histories, cohort, vectors, { ...options, out }, services);
  });
}

/** Reads a source's patients into memory, to search for similar ones. */
export function indexPatients(config: Config, options: PatientOptions): Promise<PatientIndex> {
  return withExperiment(config, options, async (graph, services) => {
    const source = await patientSource(graph, options.source);
    if (listOf(options.lookBack).length > 1) throw new InputError('To compare patients, give one look-back.');
    const histories = await historiesOf(source, options, services);
    return PatientIndex.of(histories, new ConceptSpace(options.vectors), services, source);
  });
}

/** Writes a source's events as they were read: of every patient, after recoding and before `minPatients`. */
export function exportEvents(
  config: Config,
  options: SourceOptions & ReplaceOptions & { out: string },
): Promise<{ patients: number; events: number }> {
  return writeFromSource(config, options, { command: 'events', inputs: [] }, (source, out, services) =>
    writeEvents(source.eventBatches, out, services.progress),
  );
}

type PatientSource = ConceptSource & { eventBatches: EventBatches };

function withExperiment<Value>(
  config: Config,
  { plugins, threads, signal, onProgress, container }: ServiceOptions,
  use: (graph: StageGraph, services: Services) => Promise<Value>,
): Promise<Value> {
  return withStages(builtIns, config, { plugins, threads, signal, onProgress, container }, (graph) =>
    use(graph, graph.host.services('patients')),
  );
}

async function patientSource(graph: StageGraph, name: string | undefined): Promise<PatientSource> {
  const { eventBatches, ...rest } = await graph.source(name);
  if (!eventBatches)
    throw new InputError(`The source "${rest.name}" has no patients. Name a source of claims.`);
  return { ...rest, eventBatches };
}

function writeFromSource<Value>(
  config: Config,
  options: SourceOptions & ReplaceOptions & { out: string },
  { command, inputs }: { command: string; inputs: string[] },
  write: (source: PatientSource, draft: string, services: Services) => Promise<Value>,
): Promise<Value> {
  const { out, force } = options;
  return withExperiment(config, options, (graph, services) => {
    if (!/\.([ct]sv(\.gz)?|parquet)$/i.test(out))
      throw new InputError(`End the name ${out} in .csv, .tsv or .parquet.`);
    const output = { command, inputs: [...experimentFiles(graph, config), ...inputs], force };
    return writeOutput(out, output, async (draft) =>
      write(await patientSource(graph, options.source), draft, services),
    );
  });
}

async function historiesOf(
  { eventBatches }: PatientSource,
  options: PatientOptions,
  services: Services,
): Promise<Histories> {
  const { indexDate, lookBack, gap } = options;
  if (indexDate === undefined) {
    if ((lookBack ?? gap) !== undefined)
      throw new InputError('A look-back or a gap needs an index date to count from.');
    return wholeHistories(eventBatches);
  }
  const index =
    typeof indexDate === 'string' ? requireDay(indexDate) : await readIndexDates(indexDate, services);
  return knownBefore(eventBatches, index, options, services.log);
}
