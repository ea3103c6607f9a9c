import { compareText } from '@medvec/sdk/unstable';

/**
 * For each query, the `k` candidates that start most like it, and of those the closest in sorted order.
 * Queries and candidates are rows of `keys`, and every query is a candidate.
 */
export function spellingNeighbours(
  keys: readonly string[],
  queries: readonly number[],
  candidates: readonly number[],
  k: number,
): number[][] {
  const sorted = candidates.toSorted((a, b) => compareText(keys[a], keys[b]));
  const placeOf = new Map(sorted.map((row, place) => [row, place]));
  return queries.map((query) => {
    const place = placeOf.get(query)!;
    const likeness = (at: number) => (at in sorted ? sharedStart(keys[query], keys[sorted[at]]) : -1);
    let [before, after] = [place - 1, place + 1];
    return Array.from({ length: Math.min(k, sorted.length - 1) }, () => {
      const lead = likeness(before) - likeness(after) || after - place - (place - before);
      return sorted[lead > 0 ? before-- : after++];
    });
  });
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
