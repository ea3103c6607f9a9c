import { InputError } from '@medvec/core';
import type { Pipeline } from '@medvec/runner';

/** The source to use where none is named. */
export function onlySource({ experiment }: Pipeline): string {
  const names = Object.keys(experiment.config.sources);
  if (names.length === 1) return names[0];
  throw new InputError(
    names.length === 0 ? 'The experiment has no sources.' : `Say which source to use: ${names.join(', ')}.`,
  );
}
