import { dirname, resolve } from 'node:path';
import {
  documentOfObject,
  documentOfYaml,
  faultsError,
  longestConfig,
  resolveOptions,
  type ConfigDocument,
  type Reference,
  type Registry,
} from '@medvec/config';
import { isInputError, isRecord, type Fault } from '@medvec/core';
import { readText } from '@medvec/tables';
import type { Host } from '../host.js';
import { crossCheck } from './cross-checks.js';
import { loadPluginModule } from './load-plugins.js';
import { experimentSchema, type ResolvedConfig } from './schema.js';
import { expandSweeps } from './sweeps.js';

/** A config that has passed every check. */
export interface Experiment {
  config: ResolvedConfig;
  document: ConfigDocument;
  /** Where the config's relative paths start. */
  folder: string;
  registry: Registry;
  references: Reference[];
}

/** Reads and resolves a config, adds its plugins to the registry, and reports all its faults in one error. */
export async function loadExperiment(given: string | object, host: Host): Promise<Experiment> {
  const { registry } = host;
  const isFile = typeof given === 'string';
  const written = isFile
    ? documentOfYaml(await readText(given, { limit: longestConfig }), given)
    : documentOfObject(given);
  const folder = isFile ? dirname(resolve(given)) : process.cwd();
  const { value } = written;
  if (!isRecord(value)) {
    throw faultsError(written, [
      { option: [], message: 'A config is a map of sections, such as "sources" and "embeddings".' },
    ]);
  }
  // A section whose entries are all commented out reads as null.
  for (const section of Object.keys(value)) if (value[section] === null) delete value[section];

  const pluginFaults = await loadPlugins(value, folder, registry);
  addAccuracy(value);
  const { faults: sweepFaults, origin } = expandSweeps(value, registry);
  const document: ConfigDocument = {
    value,
    place: (option) => written.place(origin(option)),
    offset: (option) => written.offset(origin(option)),
    typed: (option) => written.typed(origin(option)),
  };

  const { faults, references } = await resolveOptions(experimentSchema, value, {
    registry,
    container: host.containerFor({ stage: 'config', seed: [] }),
    folder,
    typed: document.typed,
  });
  const config = value as ResolvedConfig;
  faults.push(...pluginFaults, ...sweepFaults, ...crossCheck(config, references, faults));
  if (faults.length > 0) throw faultsError(document, faults);
  return { config, document, folder, registry, references };
}

async function loadPlugins(
  { plugins }: Record<string, unknown>,
  folder: string,
  registry: Registry,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  if (!Array.isArray(plugins)) return faults;
  for (const [index, specifier] of plugins.entries()) {
    try {
      if (typeof specifier === 'string') plugins[index] = await loadPluginModule(specifier, folder, registry);
    } catch (error) {
      if (!isInputError(error)) throw error;
      faults.push({ option: ['plugins', index], message: error.message });
    }
  }
  return faults;
}

/** A test set is there to be scored, so it needs no entry under `evaluators`. */
function addAccuracy(config: Record<string, unknown>): void {
  const { normalisers, evaluators = {} } = config;
  if (!isRecord(normalisers) || !isRecord(evaluators)) return;
  const hasTest = Object.values(normalisers).some((entry) => isRecord(entry) && 'test' in entry);
  const isScored = Object.values(evaluators).some((entry) => isRecord(entry) && entry.use === 'accuracy');
  if (hasTest && !isScored) config.evaluators = { accuracy: { use: 'accuracy' }, ...evaluators };
}
