import { totalmem } from 'node:os';
import { formatCount, InputError } from '@medvec/core';

/** Sixteen bytes in the triangle, and 24 in the finished graph. */
const bytesPerPair = 40;
/** Both triangles of more pairs would leave no room for vectors in the kernels' 4 GB. */
const mostPairs = 200_000_000;

export function pairLimit(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(mostPairs, Math.floor(memory / bytesPerPair));
}

/** Refuses a graph that has, or is bound to reach, more pairs than can be held. */
export function checkPairs(pairs: number, cause: string): void {
  const limit = pairLimit();
  if (pairs <= limit) return;
  throw new InputError(
    `${cause} more than ${formatCount(limit)} distinct pairs, the most that a graph can hold here. ` +
      'Raise minPatients or shorten the interval, or train with skipgram, which reads bags without counting them.',
  );
}
