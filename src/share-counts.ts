import { resolve } from 'node:path';
import { Gate, InputError, message, smallestCell, total } from '@medvec/core';
import { checkCountsFolder, writeCounts, type CountsManifest } from '@medvec/graphs';
import { labelsFor, withStages, type StageGraph } from '@medvec/runner';
import { builtIns } from './built-ins.js';
import type { OpenExperimentConfig } from './experiment-config.js';
import type { ServiceOptions } from './services.js';

export interface CountsOptions extends ServiceOptions {
  /** A new or empty folder. */
  out: string;
  /** It may be left out where the experiment has one source. */
  source?: string;
  /** The smallest cell, in distinct patients. By default 11, as CMS has it. */
  minPatients?: number;
  /** Counts the patients whom the source holds out, too. */
  everyone?: boolean;
}

/** Writes a source's counts, with small cells suppressed, as a folder that the `graph` source reads. */
export async function shareCounts(
  config: string | OpenExperimentConfig,
  { out, source: named, minPatients = smallestCell, everyone, ...options }: CountsOptions,
): Promise<CountsManifest> {
  if (!Number.isInteger(minPatients) || minPatients < 1) {
    throw new InputError(`"minPatients" must be a whole number of at least 1, but is ${minPatients}.`);
  }
  const folder = resolve(out);
  await checkCountsFolder(folder);
  return withStages(builtIns, config, options, async (graph) => {
    const source = await graph.source(named, { everyone });
    if (source.interval === undefined || !source.patientsPerConcept) {
      throw new InputError(
        `The source "${source.name}" does not tell patients apart, so its small cells cannot be found. Name a claims source.`,
      );
    }
    const counts = {
      perBin: await source.graph({ per: 'bin' }),
      perPatient: await source.graph({ per: 'patient', minPairPatients: minPatients }),
      patients: await source.patientsPerConcept(),
    };
    const { patients, bags, heldOut } = await source.summary();
    warnOfHeldOut(graph, source.name, heldOut);
    const rare = (await source.report?.())?.rare ?? [];
    const release = {
      counts,
      interval: source.interval,
      recoding: await source.recoding?.(new Gate(minPatients)),
      minPatients,
      patients,
      bins: bags,
      heldOut,
      labels: new Map([
        ...(await source.labels(new Gate(minPatients))),
        ...(await labelsFor(graph, counts.perBin.vocabulary.keys, new Gate(minPatients))),
      ]),
      rareConcepts: rare.reduce((sum, { concepts }) => sum + concepts, 0),
    };
    return writeCounts(folder, release, graph.host.signal);
  });
}

export function warnOfHeldOut({ host }: StageGraph, source: string, heldOut: number | undefined): void {
  if (!heldOut) return;
  host
    .log(`sources.${source}`)
    .warn(
      message`The counts leave out ${total(heldOut, 'patient')} whom \`holdOut\` keeps from training. Add --everyone to count them too.`,
    );
}
