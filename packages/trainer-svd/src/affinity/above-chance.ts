import type { Graph } from '@medvec/sdk';
import { filterPairs } from '@medvec/sdk/graphs';
import { sumOf } from '@medvec/sdk/unstable';
import { rowSums } from '../association.js';

/**
 * The pairs that occur at least as often as chance would have it. The rest are often most of a graph, and
 * carry little information. No concept loses all its pairs, since they cannot all be rarer than chance.
 */
export function aboveChance(graph: Graph): Graph {
  const totals = rowSums(graph);
  const total = sumOf(totals);
  return filterPairs(graph, (row, at) => graph.counts[at] * total >= totals[row] * totals[graph.columns[at]]);
}
