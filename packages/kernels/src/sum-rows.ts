import type { SparseMatrix } from './matrix.js';
import { clear } from './shared-arrays.js';
import type { Workspace } from './workspace.js';

/** Makes `sums` the sum of some rows of a sparse matrix. Both lie in the workspace. It runs on the calling thread. */
export function sumRows(
  workspace: Workspace,
  sums: Float32Array,
  { rowStarts, columns, values }: SparseMatrix,
  rows: Iterable<number>,
): void {
  const { scatterRow } = workspace.pool.exports;
  const [to, columnsAt, valuesAt] = [sums, columns, values].map((array) => workspace.addressOf(array));
  clear(sums);
  for (const row of rows) {
    const start = rowStarts[row];
    scatterRow(to, sums.length, columnsAt + 4 * start, valuesAt + 4 * start, rowStarts[row + 1] - start, 1);
  }
}
