import type { Container, DependencyContainer } from '@medvec/core';
import type { InjectionToken } from 'tsyringe';

/** What a plugin is given. It lists the services that the plugin asks for, since its result may depend on them. */
export function recordingContainer(container: DependencyContainer, used: Set<InjectionToken>): Container {
  const record = (token: InjectionToken) => {
    if (used.has(token)) return;
    used.add(token);
    if (typeof token === 'function') parametersOf(token).forEach(record);
  };
  return { resolve: (token) => (record(token), container.resolve(token)) };
}

/** The tokens that a class's constructor declares, by `@inject` or by its types. */
function parametersOf(type: object): InjectionToken[] {
  type Declared = Record<number, InjectionToken | { token: InjectionToken }> | undefined;
  const declared = {
    ...(Reflect.getMetadata('design:paramtypes', type) as Declared),
    ...(Reflect.getOwnMetadata('injectionTokens', type) as Declared),
  };
  return Object.values(declared).map((one) => (typeof one === 'object' && 'token' in one ? one.token : one));
}
