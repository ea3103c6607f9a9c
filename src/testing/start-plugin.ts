import {
  assertPlugin,
  documentOfObject,
  faultsError,
  matchPaths,
  NestedPlugin,
  Options,
  resolveOptions,
  type Log,
  type Plugin,
  type PluginChoice,
  type PluginKind,
  type Products,
} from '@medvec/core';
import { createRegistry, Host } from '@medvec/runner';
import { builtIns } from '../built-ins.js';
import type { ServiceOptions } from '../services.js';

export interface StartOptions extends ServiceOptions {
  seed?: number;
  /** Where relative paths start. By default, the working folder. */
  folder?: string;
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
  { seed = 1, folder = process.cwd(), plugins = [], onProgress, ...rest }: StartOptions = {},
): Promise<StartedPlugin<Kind>> {
  assertPlugin(plugin);
  const { kind, name } = plugin;
  const own = [plugin, ...plugins];
  const others = builtIns.plugins.filter(
    (other) => !own.some(({ kind, name }) => other.kind === kind && other.name === name),
  );
  const registry = createRegistry({ ...builtIns, plugins: others }, own);

  const document = documentOfObject({ [kind]: { use: name, ...options } });
  const context = { registry, folder, typed: document.typed };
  const { faults, references } = await resolveOptions(
    Options({ [kind]: NestedPlugin(kind) }),
    document.value,
    context,
  );
  if (faults.length > 0) throw faultsError(document, faults);
  const choice = (document.value as Record<string, PluginChoice>)[kind];

  const log: StartedPlugin<Kind>['log'] = { info: [], warn: [], detail: [] };
  const host = new Host(registry, {
    ...rest,
    onProgress(event) {
      if (event.type === 'message') log[event.level].push(event.message);
      onProgress?.(event);
    },
  });
  try {
    const product = host.create(kind, choice, { stage: name, seed: [seed] });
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
