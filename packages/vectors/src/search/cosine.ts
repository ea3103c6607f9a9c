import { dimensionsOf, vectorAt, type Embedding } from '@medvec/core';
import type { Matrix, Workspace } from '@medvec/kernels';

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

/** These rows, each of length 1, in a new matrix of the workspace. None may be zero. */
export function unitRows(embedding: Embedding, rows: readonly number[], workspace: Workspace): Matrix {
  const dimensions = dimensionsOf(embedding);
  const matrix = workspace.matrix(rows.length, dimensions);
  rows.forEach((row, index) => {
    const vector = vectorAt(embedding, row);
    let squares = 0;
    for (let column = 0; column < dimensions; column++) squares += vector[column] * vector[column];
    const length = Math.sqrt(squares);
    for (let column = 0; column < dimensions; column++) {
      matrix.data[index * dimensions + column] = vector[column] / length;
    }
  });
  return matrix;
}
