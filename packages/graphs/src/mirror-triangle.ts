import type { Graph, Vocabulary } from '@medvec/core';
import type { Run } from '@medvec/kernels';

const rowsPerBand = 512;

/** `patients` has a number for each entry, where they were asked for. */
type Mirrored = Graph & { patients?: Uint32Array };

/**
 * The graph of a lower triangle, whose runs come by ascending row with their columns in any order. Each mirroring
 * walks rows in order, which sorts the columns that it writes.
 */
export function mirrorTriangle(
  vocabulary: Vocabulary,
  runs: () => Iterable<Run>,
  { withPatients = false } = {},
): Mirrored {
  const size = vocabulary.keys.length;
  const [lower, upper] = [new Uint32Array(size), new Uint32Array(size)];
  for (const { row, columns } of runs()) {
    lower[row] += columns.length;
    tally(upper, columns);
  }
  const rowStarts = new Uint32Array(size + 1);
  for (let row = 0; row < size; row++) rowStarts[row + 1] = rowStarts[row] + lower[row] + upper[row];
  const columns = new Uint32Array(rowStarts[size]);
  const graph: Mirrored = { vocabulary, rowStarts, columns, counts: new Float64Array(columns.length) };
  if (withPatients) graph.patients = new Uint32Array(columns.length);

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
      patients: graph.patients?.subarray(from, to),
    });
  }
  return graph;
}

function tally(totals: Uint32Array, columns: Uint32Array): void {
  for (let i = 0; i < columns.length; i++) totals[columns[i]]++;
}

function scatter(graph: Mirrored, next: Uint32Array, { row, columns, counts, patients }: Run): void {
  const { columns: toColumns, counts: toCounts, patients: toPatients } = graph;
  for (let i = 0; i < columns.length; i++) {
    const at = next[columns[i]]++;
    toColumns[at] = row;
    toCounts[at] = counts[i];
    if (toPatients) toPatients[at] = patients![i];
  }
}

/** The graph of an upper triangle whose columns ascend, in the same arrays, which must have room for twice its entries. */
export function mirrorInPlace({ vocabulary, rowStarts: upperStarts, columns, counts }: Graph): Graph {
  const size = vocabulary.keys.length;
  const pairs = upperStarts[size];
  const lower = new Uint32Array(size);
  tally(lower, columns.subarray(0, pairs));
  const rowStarts = new Uint32Array(size + 1);
  for (let row = 0; row < size; row++)
    rowStarts[row + 1] = rowStarts[row] + lower[row] + upperStarts[row + 1] - upperStarts[row];
  const cursors = lower.map((length, row) => rowStarts[row] + length);
  for (let row = size - 1; row >= 0; row--) {
    for (const values of [columns, counts])
      values.copyWithin(cursors[row], upperStarts[row], upperStarts[row + 1]);
  }

  const graph = {
    vocabulary,
    rowStarts,
    columns: columns.subarray(0, 2 * pairs),
    counts: counts.subarray(0, 2 * pairs),
  };
  const next = rowStarts.slice();
  // Writing to a band of rows at a time keeps their ends in the cache, but each band looks at every row.
  const height = Math.max(rowsPerBand, Math.ceil((8 * size * size) / (pairs + 1)));
  for (let first = 0; first < size; first += height)
    mirrorBand(graph, cursors, next, Math.min(size, first + height));
  return graph;
}

function mirrorBand(
  { rowStarts, columns, counts }: Graph,
  cursors: Uint32Array,
  next: Uint32Array,
  endRow: number,
): void {
  for (let row = 0; row < endRow; row++) {
    let from = cursors[row];
    for (const end = rowStarts[row + 1]; from < end && columns[from] < endRow; from++) {
      const to = next[columns[from]]++;
      columns[to] = row;
      counts[to] = counts[from];
    }
    cursors[row] = from;
  }
}
