import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { assertPlugin, Registry } from '@medvec/config';
import { InputError, listOf, messageOf, type Plugin } from '@medvec/core';
import { codeVersion, locateModule } from './code-version.js';

/** The plugins that come with medvec, and which medvec it is. */
export interface BuiltIns {
  plugins: readonly Plugin[];
  /** Makes the service `records`, whose code is the claims source's. */
  records?: Registry['records'];
  version: string;
  /** A hash of medvec's own code. */
  codeVersion: () => string;
}

/** Plugins given as objects get no version, since a closure can hold anything. */
export function createRegistry(builtIns: BuiltIns, given: readonly unknown[] = []): Registry {
  const registry = new Registry(builtIns.records);
  for (const plugin of builtIns.plugins) registry.add(plugin, builtIns.version);
  for (const plugin of given.flat()) {
    assertPlugin(plugin);
    registry.add(plugin);
  }
  return registry;
}

/** The version of each module when this process first loaded it. */
const loadedVersions = new Map<string, string>();

/** Registers a module's plugins, and gives the name by which the resolved config finds it again. */
export async function loadPluginModule(
  specifier: string,
  folder: string,
  registry: Registry,
): Promise<string> {
  const isPath =
    /^\.{1,2}[/\\]/.test(specifier) ||
    (/\.[cm]?[jt]s$/.test(specifier) && existsSync(resolve(folder, specifier)));
  const url = isPath ? pathToFileURL(resolve(folder, specifier)).href : locatePackage(specifier, folder);
  if (!url) {
    throw new InputError(
      `The package "${specifier}" is not installed. Run "npm install ${specifier}", or begin a file's path with ./`,
    );
  }
  if (!existsSync(new URL(url))) throw new InputError(`There is no file at ${fileURLToPath(url)}.`);

  const version = codeVersion(url, (name) => !/^medvec(\/|$)/.test(name));
  if (!loadedVersions.has(url)) loadedVersions.set(url, version);
  // Node can be made to load a changed module again, but not what that imports: so trust neither version.
  const isCurrent = loadedVersions.get(url) === version;

  const module = (await import(isCurrent ? url : `${url}?${version}`).catch((error: unknown) => {
    throw new InputError(`The plugin "${specifier}" could not be loaded: ${messageOf(error)}`, {
      cause: error,
    });
  })) as { default?: unknown };
  if (module.default === undefined) {
    throw new InputError(`"${specifier}" has no default export. It should be a plugin or a list of them.`);
  }
  for (const plugin of listOf(module.default)) {
    assertPlugin(plugin);
    registry.add(plugin, isCurrent ? version : undefined);
  }
  return isPath ? fileURLToPath(url) : specifier;
}

/** Beside the config, in the working folder, or beside medvec. */
function locatePackage(name: string, folder: string): string | undefined {
  const parents = [folder, process.cwd()].map((start) => pathToFileURL(join(start, 'experiment.yaml')).href);
  return [...parents, import.meta.url].map((parent) => locateModule(name, parent)).find(Boolean);
}
