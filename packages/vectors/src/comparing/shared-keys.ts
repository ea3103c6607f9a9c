import { compareText, countOf, indexKeys, InputError, type Embedding } from '@medvec/core';
import { hasDirection } from '../search/cosine.js';

const fewestShared = 3;

/** The keys that have a direction in both embeddings, in the order of their spelling. */
export function sharedKeys(a: Embedding, b: Embedding): string[] {
  const rowInB = indexKeys(b.keys);
  const keys = a.keys.filter(
    (key, row) => rowInB.has(key) && hasDirection(a, row) && hasDirection(b, rowInB.get(key)!),
  );
  if (keys.length >= fewestShared) return keys.sort(compareText);
  const [first, second] = [a, b].map((own) => own.keys.slice(0, 3).join(', '));
  throw new InputError(
    `${keys.length} of ${countOf(a.keys.length, 'key')} matched, too few to compare. One embedding has ` +
      `${first}, and the other ${second}. Give the system of bare codes, or map one to the other's keys.`,
  );
}
