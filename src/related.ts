import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { systemOf } from '@medvec/codes';
import { Gate, indexKeys, InputError, listOf, requireCapability, smallestCell } from '@medvec/core';
import {
  companionsIn,
  countCompanions,
  countPatients,
  countsFiles,
  readManifest,
  relatedPairs,
} from '@medvec/graphs';
import type { RelatedPair } from '@medvec/graphs';
import { labelsFor, withStages, type StageGraph } from '@medvec/runner';
import { writeDelimited } from '@medvec/tables';
import { ConceptFinder } from '@medvec/vectors';
import { builtIns } from './built-ins.js';
import type { OpenExperimentConfig } from './experiment-config.js';
import type { ServiceOptions } from './services.js';
import { warnOfHeldOut } from './share-counts.js';
import { experimentFiles, writeOutput, type ReplaceOptions } from './write-output.js';

export interface RelatedOptions extends ServiceOptions, ReplaceOptions {
  /** It may be left out where the experiment has one source. */
  source?: string;
  /** Lists only concepts of this code system, or of these. */
  system?: string | string[];
  /** How many to list for each concept. The default is 10. */
  k?: number;
  /** The smallest cell, in distinct patients. By default 11. */
  minPatients?: number;
  /** Counts the patients whom the source holds out, too. */
  everyone?: boolean;
  /** A .csv or .tsv file to write as well. */
  out?: string;
}

export interface RelatedConcept extends RelatedPair {
  label: string | null;
}

export interface Related {
  concept: string;
  related: RelatedConcept[];
}

/** What the terminal says of a concept besides. */
export interface DescribedRelated extends Related {
  label: string | null;
  patients: number;
}

type Config = string | OpenExperimentConfig;
type Source = Awaited<ReturnType<StageGraph['source']>>;

/**
 * What goes with each concept in the records, the strongest evidence first. `config` is an experiment or a counts
 * folder, and a concept is a key, a code in any usual spelling, or words of its label.
 */
export async function findRelated(
  config: Config,
  concepts: string | readonly string[],
  options: RelatedOptions = {},
): Promise<Related[]> {
  const found = await describeRelated(config, [concepts].flat(), options);
  return found.map(({ concept, related }) => ({ concept, related }));
}

export async function describeRelated(
  config: Config,
  concepts: readonly string[],
  { out, force, source, system, k = 10, minPatients = smallestCell, everyone, ...services }: RelatedOptions,
): Promise<DescribedRelated[]> {
  for (const [name, value] of Object.entries({ k, minPatients })) {
    if (!Number.isInteger(value) || value < 1)
      throw new InputError(`"${name}" must be a whole number of at least 1, but is ${value}.`);
  }
  if (out !== undefined && !/\.[ct]sv$/i.test(out))
    throw new InputError(`End the name ${out} in .csv or .tsv.`);
  const experiment = isCountsFolder(config)
    ? { sources: { counts: { use: 'graph', path: resolve(config) } } }
    : config;
  return withStages(builtIns, experiment, services, async (graph) => {
    const find = async () =>
      relate(graph, await graph.source(source, { everyone }), concepts, {
        system,
        k,
        gate: new Gate(minPatients),
      });
    if (out === undefined) return find();
    const output = { command: 'related', inputs: experimentFiles(graph, config), force };
    return writeOutput(out, output, async (draft) => {
      const found = await find();
      await writeDelimited(draft, relatedHeader, relatedRows(found));
      return found;
    });
  });
}

function isCountsFolder(config: Config): config is string {
  if (typeof config !== 'string') return false;
  const isFolder = statSync(config, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isFolder || Object.values(countsFiles).includes(basename(config));
}

async function relate(
  graph: StageGraph,
  source: Source,
  concepts: readonly string[],
  { system, k, gate }: { system?: string | string[]; k: number; gate: Gate },
): Promise<DescribedRelated[]> {
  if (!source.patientsPerPair) requireCapability(source, 'sharing');
  const summary = await source.summary();
  if (summary.patients === null)
    throw new InputError(
      `The source "${source.name}" does not say how many patients it has, which lift needs.`,
    );
  const { keys, counts } = await source.vocabulary();
  const labels = new Map([...(await source.labels(gate)), ...(await labelsFor(graph, keys, gate))]);
  const finder = new ConceptFinder({ keys, counts, labels });
  const asked = concepts.map((concept) => finder.rowOf(concept));
  const systems = listOf(system).map((name) => finder.systemNamed(name));

  const { patients, companions } = await countPairs(source, keys, asked);
  const rare = asked.find((id) => !gate.passes(patients[id]));
  if (rare !== undefined)
    throw new InputError(
      `${keys[rare]} has fewer than ${gate.minPatients} patients, so nothing is told of it.`,
    );
  warnOfHeldOut(graph, source.name, summary.heldOut);
  // A site's own floor tells which of its counts are bounds. In a sum of sites, any may hold one.
  const floors = await floorsOfSites(source);
  const strictest = new Gate(Math.max(gate.minPatients, ...floors));
  const isSum = floors.length > 1 && floors.some((floor) => floor > 1);
  const population = { keys, patients, total: gate.round(summary.patients) };
  return asked.map((id, at) => ({
    concept: keys[id],
    label: labels.get(keys[id]) ?? null,
    patients: patients[id],
    related: relatedPairs(id, companions[at], population, strictest)
      .filter(({ key }) => systems.length === 0 || systems.includes(systemOf(key)))
      .slice(0, k)
      .map(({ key, ...pair }) => ({
        key,
        label: labels.get(key) ?? null,
        ...pair,
        ...(isSum && { atLeast: true as const }),
      })),
  }));
}

async function floorsOfSites(source: Source): Promise<number[]> {
  const tables = source.patientsPerPair ? ((await source.report?.())?.tables ?? []) : [];
  const folders = tables.flatMap(({ path }) => (basename(path) === countsFiles.pairs ? dirname(path) : []));
  return Promise.all(folders.map(async (folder) => (await readManifest(folder)).minPatients));
}

/** Only events tell which came first. Counts folders and Spark give a graph. */
async function countPairs(source: Source, keys: string[], asked: number[]) {
  if (source.eventBatches)
    return countCompanions(source.eventBatches(), { keys, asked, until: source.until });
  const pairs = await (source.patientsPerPair?.() ?? source.graph({ per: 'patient' }));
  const idOf = indexKeys(keys);
  return {
    patients: await (source.patientsPerConcept?.() ?? countPatients(await source.corpus!())),
    companions: asked.map((id) => companionsIn(pairs, keys[id], idOf)),
  };
}

export const relatedHeader = ['concept', 'key', 'label', 'patients', 'lift', 'before', 'after', 'at_least'];

export function relatedRows(found: readonly Related[]) {
  return found.flatMap(({ concept, related }) =>
    related.map(({ key, label, patients, lift, before, after, atLeast = false }) => [
      ...[concept, key, label, patients],
      ...[Number(lift.toPrecision(6)), before, after, atLeast],
    ]),
  );
}
