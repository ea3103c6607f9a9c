import { tokens as coreTokens, type Container, type Token } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import type { Tables } from '@medvec/tables';

/** What a plugin may ask of its container. */
export const tokens = {
  ...coreTokens,
  tables: coreTokens.tables as Token<Tables>,
  kernels: coreTokens.kernels as Token<Kernels>,
};

/** Every service, under the name of its token. */
export type Services = {
  readonly [Name in Exclude<keyof typeof tokens, 'options'>]: NonNullable<(typeof tokens)[Name]['provides']>;
};

/** Each service is resolved when it is first used, since a stage depends on those that it has asked for. */
export function servicesOf(container: Container): Services {
  const getters = Object.entries<Token<unknown>>(tokens)
    .filter(([name]) => name !== 'options')
    .map(([name, token]) => [name, { get: () => container.resolve(token), enumerable: true }] as const);
  return Object.defineProperties({}, Object.fromEntries(getters)) as Services;
}
