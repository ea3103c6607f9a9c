import { dimensionsOf, vectorAt, type Embedding } from '@medvec/core';
import type { Matrix, Workspace } from '@medvec/kernels';
import { unitRows } from '@medvec/numerics';

/** Zero where either vector is zero. */
export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [product, aSquares, bSquares] = [0, 0, 0];
  for (let column = 0; column < a.length; column++) {
    product += a[column] * b[column];
    aSquares += a[column] * a[column];
    bSquares += b[column] * b[column];
  }
  return product === 0 ? 0 : product / Math.sqrt(aSquares * bSquares);
}

/** Whether a row points anywhere. A zero vector has no neighbours, and is nobody's. */
export function hasDirection(embedding: Embedding, row: number): boolean {
  return vectorAt(embedding, row).some((value) => value !== 0);
}

/** These rows, each of length 1, in a new matrix of the workspace. */
export function directionsOf(embedding: Embedding, rows: readonly number[], workspace: Workspace): Matrix {
  const matrix = workspace.matrix(rows.length, dimensionsOf(embedding));
  rows.forEach((row, index) => matrix.data.set(vectorAt(embedding, row), index * matrix.stride));
  return unitRows(matrix);
}
