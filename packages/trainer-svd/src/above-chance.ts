import { sumOf, type Graph } from '@medvec/core';
import { rowSums } from './association.js';

/**
 * The pairs that occur at least as often as chance would have it. The rest are often most of a graph, and
 * say little. No concept loses all its company, since its pairs cannot all be rarer than chance.
 */
export function aboveChance(graph: Graph): Graph {
  const totals = rowSums(graph);
  const total = sumOf(totals);
  const isKept = (row: number, i: number) =>
    graph.counts[i] * total >= totals[row] * totals[graph.columns[i]];

  const rowStarts = new Uint32Array(graph.rowStarts.length);
  for (let row = 0, kept = 0; row < totals.length; rowStarts[++row] = kept) {
    for (let i = graph.rowStarts[row]; i < graph.rowStarts[row + 1]; i++) if (isKept(row, i)) kept++;
  }
  const columns = new Uint32Array(rowStarts[totals.length]);
  const counts = new Float64Array(columns.length);
  for (let row = 0, kept = 0; row < totals.length; row++) {
    for (let i = graph.rowStarts[row]; i < graph.rowStarts[row + 1]; i++) {
      if (!isKept(row, i)) continue;
      columns[kept] = graph.columns[i];
      counts[kept++] = graph.counts[i];
    }
  }
  return { vocabulary: graph.vocabulary, rowStarts, columns, counts };
}
