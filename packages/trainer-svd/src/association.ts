import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Graph } from '@medvec/sdk';
import { log, pow, type SparseMatrix, type Workspace } from '@medvec/sdk/kernels';
import { sumOf } from '@medvec/sdk/unstable';
import type { GraphOutline } from './training-graph.js';
import type { Operator } from './truncated-svd.js';

/** How strongly concept `a` goes with context `b`, given their count. Only positive values are kept. */
export type Association = (count: number, a: number, b: number) => number;

const entriesBetweenYields = 1 << 22;

export function rowSums({ rowStarts, counts }: Graph): Float64Array {
  const sums = new Float64Array(rowStarts.length - 1);
  for (let row = 0; row < sums.length; row++) {
    let sum = 0;
    for (let i = rowStarts[row], end = rowStarts[row + 1]; i < end; i++) sum += counts[i];
    sums[row] = sum;
  }
  return sums;
}

/** Each total to a power, with zeros left as they are. */
export function raised(totals: Float64Array, power: number): Float64Array {
  return totals.map((total) => (total > 0 ? pow(total, power) : 0));
}

/** Gives `visit` the extent of each row in turn, and listens for the signal between rows. */
export async function forEachRow(
  { rowStarts }: Pick<Graph, 'rowStarts'>,
  signal: AbortSignal | undefined,
  visit: (row: number, start: number, end: number) => void,
): Promise<void> {
  for (let row = 0, nextYield = entriesBetweenYields; row + 1 < rowStarts.length; row++) {
    visit(row, rowStarts[row], rowStarts[row + 1]);
    if (rowStarts[row] < nextYield) continue;
    nextYield += entriesBetweenYields;
    await yieldToEvents();
    signal?.throwIfAborted();
  }
}

export async function sumByRow(
  graph: Graph,
  association: Association,
  signal: AbortSignal,
): Promise<Float64Array> {
  const { counts, columns } = graph;
  const sums = new Float64Array(graph.vocabulary.keys.length);
  await forEachRow(graph, signal, (row, start, end) => {
    for (let i = start; i < end; i++) sums[row] += association(counts[i], row, columns[i]);
  });
  return sums;
}

/** ln(c[a,b] · Σ r^α / (r[a] · r[b]^α)) − ln shift, where r is the row sums and α the smoothing. */
export function shiftedPmi(
  graph: Graph,
  { shift, smoothing }: { shift: number; smoothing: number },
): Association {
  const totals = rowSums(graph);
  const smoothed = raised(totals, smoothing);
  const scale = sumOf(smoothed) / shift;
  return (count, a, b) => {
    const ratio = (count * scale) / (totals[a] * smoothed[b]);
    return ratio > 1 ? log(ratio) : 0;
  };
}

/** The workspace that one `associationMatrix` takes. */
export function associationBytes({ rowStarts, columns }: GraphOutline): number {
  return 4 * (rowStarts.length + 2 * columns.length);
}

export async function associationMatrix(
  workspace: Workspace,
  graph: Graph,
  association: Association,
  signal?: AbortSignal,
): Promise<SparseMatrix> {
  const rowStarts = workspace.uint32(graph.rowStarts.length);
  const columns = workspace.uint32(graph.columns.length);
  const values = workspace.float32(graph.columns.length);
  let kept = 0;
  await forEachRow(graph, signal, (row, start, end) => {
    for (let i = start; i < end; i++) {
      const value = association(graph.counts[i], row, graph.columns[i]);
      if (!(value > 0)) continue;
      columns[kept] = graph.columns[i];
      values[kept++] = value;
    }
    rowStarts[row + 1] = kept;
  });
  return { rowStarts, columns: columns.subarray(0, kept), values: values.subarray(0, kept) };
}

/** The counts are symmetric, so the transpose is the same association with its concepts swapped. */
export async function associationOperator(
  workspace: Workspace,
  graph: Graph,
  association: Association,
  { symmetric, signal }: { symmetric: boolean; signal?: AbortSignal },
): Promise<Operator> {
  const matrix = await associationMatrix(workspace, graph, association, signal);
  const swapped: Association = (count, a, b) => association(count, b, a);
  return {
    matrix,
    transpose: symmetric ? matrix : await associationMatrix(workspace, graph, swapped, signal),
  };
}
