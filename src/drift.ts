import type { Embedding } from '@medvec/core';
import { measureDrift, type Drift } from '@medvec/vectors';
import { withServices, type ServiceOptions } from './services.js';

/** The concepts that two embeddings share, with those first whose neighbours changed most. */
export function findDrift(
  first: Embedding,
  second: Embedding,
  options: { neighbours?: number } & ServiceOptions = {},
): Promise<Drift[]> {
  return withServices('drift', options, ({ kernels }) => measureDrift(first, second, options, kernels));
}
