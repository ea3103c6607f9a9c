import {
  InputError,
  isRecord,
  messageOf,
  pluginKinds,
  suggest,
  type Plugin,
  type PluginKind,
} from '@medvec/core';
import type { Services } from '@medvec/sdk';
import { assertSchema } from './validate.js';

const noRecords = () => () =>
  Promise.reject(new Error('Records are read only where the built-ins are loaded.'));

/** The plugins that a config may name. */
export class Registry {
  private readonly versions = new Map<Plugin, string | undefined>();

  constructor(readonly records: (services: Services) => Services['records'] = noRecords) {}

  /** @param version A hash of the plugin's code. Without one, its results are never reused. */
  add(plugin: Plugin, version?: string): void {
    const existing = this.find(plugin.kind, plugin.name);
    if (existing && existing !== plugin) {
      throw new InputError(`There is already a ${plugin.kind} named "${plugin.name}". Rename one of them.`);
    }
    this.versions.set(plugin, version);
  }

  list(kind?: PluginKind): Plugin[] {
    return [...this.versions.keys()].filter((plugin) => kind === undefined || plugin.kind === kind);
  }

  find<Kind extends PluginKind>(kind: Kind, name: string): Plugin<Kind> | undefined {
    return this.list(kind).find((plugin) => plugin.name === name) as Plugin<Kind> | undefined;
  }

  versionOf(plugin: Plugin): string | undefined {
    return this.versions.get(plugin);
  }

  explainMissing(kind: PluginKind, name: unknown): string {
    const names = this.list(kind).map((plugin) => plugin.name);
    return typeof name === 'string'
      ? `There is no ${kind} named "${name}". ${suggest(name, names)}`
      : `"use" must name the ${kind}. Available: ${names.join(', ')}.`;
  }
}

/** Refuses whatever is not a plugin, and says what it lacks. */
export function assertPlugin(candidate: unknown): asserts candidate is Plugin {
  if (!isRecord(candidate) || typeof candidate.name !== 'string' || candidate.name === '') {
    throw new InputError(
      'A plugin is an object with a "kind", a "name" and a "create" function. This has no name.',
    );
  }
  const fault = (what: string) => new InputError(`The plugin "${candidate.name as string}" ${what}`);
  if (!pluginKinds.includes(candidate.kind as PluginKind)) {
    throw fault(`needs a "kind". ${suggest(String(candidate.kind), pluginKinds)}`);
  }
  if (typeof candidate.create !== 'function') throw fault('needs a "create" function.');
  try {
    if (candidate.options !== undefined) assertSchema(candidate.options as object);
  } catch (error) {
    throw fault(`has "options" that are not a valid JSON Schema: ${messageOf(error)}`);
  }
}
