import type { SparseMatrix } from './matrix.js';
import type { Workspace } from './workspace.js';

/** Adds some rows of a sparse matrix, times a weight, to `sums`. Both lie in the workspace. It runs on the calling thread. */
export function addSparseRows(
  workspace: Workspace,
  sums: Float32Array,
  weight: number,
  { rowStarts, columns, values }: SparseMatrix,
  rows: readonly number[],
): void {
  const { scatterRow } = workspace.pool.exports;
  const [to, columnsAt, valuesAt] = [sums, columns, values].map((array) => workspace.addressOf(array));
  for (const row of rows) {
    const start = rowStarts[row];
    scatterRow(
      to,
      sums.length,
      columnsAt + 4 * start,
      valuesAt + 4 * start,
      rowStarts[row + 1] - start,
      weight,
    );
  }
}
