import type { SparseMatrix, Workspace } from '@medvec/sdk/kernels';
import { scale } from '@medvec/sdk/unstable';
import type { GraphOutline } from './training-graph.js';
import type { Operator } from './truncated-svd.js';

/** One sparse row, by the names of its columns. */
export type Weights = Map<string, number>;

export interface SparseRows extends SparseMatrix {
  /** The number of columns. */
  width: number;
}

/** In place. Weights that are all zero stay so. */
export function withLength(weights: Weights, length: number): Weights {
  let squares = 0;
  for (const weight of weights.values()) squares += weight * weight;
  const scale = squares > 0 ? length / Math.sqrt(squares) : 0;
  for (const [name, weight] of weights) weights.set(name, weight * scale);
  return weights;
}

/** Without the columns that only one row has, which relate it to nothing. It overwrites its input. */
export function sharedColumns({ rowStarts, columns, values, width }: SparseRows): SparseRows {
  const uses = new Uint32Array(width);
  for (const column of columns) uses[column]++;
  let kept = 0;
  const renumbered = Int32Array.from(uses, (count) => (count > 1 ? kept++ : -1));
  const starts = new Uint32Array(rowStarts.length);
  let end = 0;
  for (let row = 1; row < rowStarts.length; row++) {
    for (let at = rowStarts[row - 1]; at < rowStarts[row]; at++) {
      if (renumbered[columns[at]] < 0) continue;
      values[end] = values[at];
      columns[end++] = renumbered[columns[at]];
    }
    starts[row] = end;
  }
  return { rowStarts: starts, columns: columns.slice(0, end), values: values.slice(0, end), width: kept };
}

export function valuesOf({ rowStarts, values }: SparseMatrix, row: number): Float32Array {
  return values.subarray(rowStarts[row], rowStarts[row + 1]);
}

/** The workspace that `operatorOf` needs. */
export function operatorBytes({
  rowStarts,
  columns,
  width,
}: Omit<GraphOutline, 'vocabulary'> & { width: number }): number {
  return 4 * (rowStarts.length + width + 1) + 16 * columns.length;
}

/** Copies a row for each of `scales` into the workspace, times that scale, and adds their transpose. */
export function operatorOf(workspace: Workspace, sparse: SparseRows, scales: ArrayLike<number>): Operator {
  const size = sparse.rowStarts[scales.length];
  const matrix = {
    rowStarts: workspace.uint32(sparse.rowStarts.subarray(0, scales.length + 1)),
    columns: workspace.uint32(sparse.columns.subarray(0, size)),
    values: workspace.float32(sparse.values.subarray(0, size)),
  };
  for (let row = 0; row < scales.length; row++) scale(valuesOf(matrix, row), scales[row]);
  return { matrix, transpose: transposeOf(workspace, matrix, sparse.width) };
}

export function transposeOf(
  workspace: Workspace,
  { rowStarts, columns, values }: SparseMatrix,
  width: number,
): SparseMatrix {
  const starts = workspace.uint32(width + 1);
  const transpose = {
    rowStarts: starts,
    columns: workspace.uint32(columns.length),
    values: workspace.float32(columns.length),
  };
  for (let at = 0; at < columns.length; at++) starts[columns[at] + 1]++;
  for (let column = 0; column < width; column++) starts[column + 1] += starts[column];
  const next = starts.slice();
  const moveRow = (row: number, toColumns: Uint32Array, toValues: Float32Array) => {
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
      const to = next[columns[at]]++;
      toColumns[to] = row;
      toValues[to] = values[at];
    }
  };
  for (let row = 0; row + 1 < rowStarts.length; row++) moveRow(row, transpose.columns, transpose.values);
  return transpose;
}
