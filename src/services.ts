import { createRegistry, Host, type GraphOptions } from '@medvec/runner';
import type { Services } from '@medvec/sdk';
import { builtIns } from './built-ins.js';

export type ServiceOptions = Omit<GraphOptions, 'out'>;

/** Lends the table reader, the kernels and the plugins to work that has no experiment, and clears up after it. */
export async function withServices<Value>(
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
