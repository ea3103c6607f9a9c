import { NestedPlugin, Options } from '@medvec/core';
import type {
  ConceptSource,
  Embedding,
  Log,
  NormaliserModel,
  Plugin,
  PluginChoice,
  PluginKind,
  Products,
} from '@medvec/core';
import {
  assertPlugin,
  createRegistry,
  documentOfObject,
  faultsError,
  Host,
  resolveOptions,
} from '@medvec/runner';
import { matchPaths } from '@medvec/tables';
import { builtIns } from '../built-ins.js';
import type { ServiceOptions } from '../services.js';
import { sampleStages } from './samples.js';

export interface StartOptions extends ServiceOptions {
  seed?: number;
  /** Where relative paths start. By default, the working folder. */
  folder?: string;
  /** What it is given for the sources, embeddings and normalisers that its options name. By default, small samples. */
  stages?: Record<string, ConceptSource | Embedding | NormaliserModel>;
}

export interface StartedPlugin<Kind extends PluginKind> {
  product: Products[Kind];
  /** With defaults filled in and paths made absolute. */
  options: Record<string, unknown>;
  /** The files and folders that its options name. */
  paths: string[];
  /** What the plugin has said so far. */
  log: Record<keyof Log, string[]>;
  close(): Promise<void>;
}

/** Checks options and creates a plugin just as a run would, for a test to call. It must be closed. */
export async function startPlugin<Kind extends PluginKind>(
  plugin: Plugin<Kind>,
  options: object = {},
  { seed = 1, folder = process.cwd(), plugins = [], stages, onProgress, ...rest }: StartOptions = {},
): Promise<StartedPlugin<Kind>> {
  assertPlugin(plugin);
  const { kind, name } = plugin;
  const own = [plugin, ...plugins];
  const others = builtIns.plugins.filter(
    (other) => !own.some(({ kind, name }) => other.kind === kind && other.name === name),
  );
  const registry = createRegistry({ ...builtIns, plugins: others }, own);

  const log: StartedPlugin<Kind>['log'] = { info: [], warn: [], detail: [] };
  const host = new Host(registry, {
    ...rest,
    onProgress(event) {
      if (event.type === 'message') log[event.level].push(event.message);
      onProgress?.(event);
    },
  });
  try {
    const document = documentOfObject({ [kind]: { use: name, ...options } });
    const context = {
      registry,
      container: host.containerFor({ stage: name, seed: [] }),
      folder,
      typed: document.typed,
    };
    const { faults, references } = await resolveOptions(
      Options({ [kind]: NestedPlugin(kind) }),
      document.value,
      context,
    );
    if (faults.length > 0) throw faultsError(document, faults);
    const choice = (document.value as Record<string, PluginChoice>)[kind];

    const fetch = (section: keyof typeof sampleStages, wanted: string) =>
      Promise.resolve(stages ? stages[wanted] : sampleStages[section]());
    const product = host.create(kind, choice, { stage: name, seed: [seed], fetch });
    const resolved: Record<string, unknown> = { ...choice };
    delete resolved.use;
    const paths = references.flatMap((reference) =>
      reference.to === 'path' ? matchPaths(reference.pattern) : [],
    );
    return { product, options: resolved, paths, log, close: () => host.close() };
  } catch (error) {
    await host.close();
    throw error;
  }
}
