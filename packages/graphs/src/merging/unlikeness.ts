import { indexKeys, type Graph } from '@medvec/core';

/** A pair is compared only where each graph should have this much of it. Less may be chance, or suppressed. */
const leastExpected = 10;

/**
 * How differently two graphs pair the concepts that they share, from 0 to 1. Alike graphs divide each of a concept's
 * pairs as they divide its mentions. This is the share of counts that lie over two standard errors from that.
 */
export function unlikeness(first: Graph, second: Graph): number {
  const idInSecond = indexKeys(second.vocabulary.keys);
  const ids = Int32Array.from(first.vocabulary.keys, (key, own) => {
    const id = idInSecond.get(key) ?? -1;
    return first.vocabulary.counts[own] > 0 && second.vocabulary.counts[id] > 0 ? id : -1;
  });
  const isShared = new Uint8Array(idInSecond.size);
  for (const id of ids) if (id >= 0) isShared[id] = 1;
  const row = new Float64Array(idInSecond.size);
  let [excess, most] = [0, 0];

  ids.forEach((id, own) => {
    if (id < 0) return;
    const share =
      first.vocabulary.counts[own] / (first.vocabulary.counts[own] + second.vocabulary.counts[id]);
    const compare = (column: number, inSecond: number) => {
      const [inFirst, total] = [row[column], row[column] + inSecond];
      row[column] = 0;
      if (!(total * Math.min(share, 1 - share) >= leastExpected)) return;
      const variance = total * share * (1 - share);
      excess += Math.max(0, Math.abs(inFirst - total * share) - 2 * Math.sqrt(variance));
      most += 2 * variance;
    };
    const [start, end] = [first.rowStarts[own], first.rowStarts[own + 1]];
    for (let at = start; at < end; at++)
      if (ids[first.columns[at]] >= 0) row[ids[first.columns[at]]] = first.counts[at];
    for (let at = second.rowStarts[id]; at < second.rowStarts[id + 1]; at++)
      if (isShared[second.columns[at]]) compare(second.columns[at], second.counts[at]);
    for (let at = start; at < end; at++) {
      const column = ids[first.columns[at]];
      if (column >= 0 && row[column] > 0) compare(column, 0);
    }
  });
  return most > 0 ? Math.min(1, excess / most) : 0;
}
