import type { ReadingServices } from '@medvec/ontologies';
import { createRegistry, Host, type BuiltIns, type GraphOptions } from '@medvec/runner';
import type { Services } from '@medvec/sdk';
import { version } from './version.js';

export type ServiceOptions = Omit<GraphOptions, 'out'>;

/** Lends the table reader, the kernels and the plugins to work that has no experiment, and clears up after it. */
export async function withServices<Value>(
  name: string,
  options: ServiceOptions,
  use: (services: Services) => Promise<Value>,
): Promise<Value> {
  return lend((await import('./built-ins.js')).builtIns, name, options, use);
}

/** As `withServices`, for work that only reads and writes files, and so need not wait for the plugins to load. */
export function withFileServices<Value>(
  name: string,
  options: ServiceOptions,
  use: (services: ReadingServices) => Promise<Value>,
): Promise<Value> {
  return lend({ plugins: [], version, codeVersion: () => version }, name, options, use);
}

async function lend<Value>(
  builtIns: BuiltIns,
  name: string,
  options: ServiceOptions,
  use: (services: Services) => Promise<Value>,
): Promise<Value> {
  const host = new Host(createRegistry(builtIns, options.plugins), options);
  try {
    return await use(host.services(name));
  } finally {
    await host.close();
  }
}
