import type { Graph, Vocabulary } from '@medvec/core';
import type { Run } from '@medvec/kernels';

/**
 * The graph of a lower triangle, whose runs come by ascending row with their columns in any order. Each mirroring
 * walks rows in order, which sorts the columns that it writes.
 */
export function mirrorTriangle(vocabulary: Vocabulary, runs: () => Iterable<Run>): Graph {
  const size = vocabulary.keys.length;
  const [lower, upper] = [new Uint32Array(size), new Uint32Array(size)];
  for (const { row, columns } of runs()) {
    lower[row] += columns.length;
    tally(upper, columns);
  }
  const rowStarts = new Uint32Array(size + 1);
  for (let row = 0; row < size; row++) rowStarts[row + 1] = rowStarts[row] + lower[row] + upper[row];
  const columns = new Uint32Array(rowStarts[size]);
  const graph = { vocabulary, rowStarts, columns, counts: new Float64Array(columns.length) };

  const upperStarts = lower.map((length, row) => rowStarts[row] + length);
  const nextUpper = upperStarts.slice();
  for (const run of runs()) scatter(graph, nextUpper, run);
  const nextLower = rowStarts.slice();
  for (let row = 0; row < size; row++) {
    const [from, to] = [upperStarts[row], rowStarts[row + 1]];
    scatter(graph, nextLower, {
      row,
      columns: columns.subarray(from, to),
      counts: graph.counts.subarray(from, to),
    });
  }
  return graph;
}

function tally(totals: Uint32Array, columns: Uint32Array): void {
  for (let i = 0; i < columns.length; i++) totals[columns[i]]++;
}

function scatter(graph: Graph, next: Uint32Array, { row, columns, counts }: Run): void {
  const { columns: toColumns, counts: toCounts } = graph;
  for (let i = 0; i < columns.length; i++) {
    const at = next[columns[i]]++;
    toColumns[at] = row;
    toCounts[at] = counts[i];
  }
}
