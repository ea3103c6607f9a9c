import { createRegistry, loadPluginModule, type Registry } from '@medvec/runner';
import { builtIns } from './built-ins.js';

/** The built-in plugins, and those of the modules named on the command line. */
export async function registryWith(modules: string[]): Promise<Registry> {
  const registry = createRegistry(builtIns);
  for (const module of modules) await loadPluginModule(module, process.cwd(), registry);
  return registry;
}
