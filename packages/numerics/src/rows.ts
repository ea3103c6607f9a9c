import { dot } from '@medvec/core';
import type { Matrix } from '@medvec/kernels';

/** A view of one row. */
export function rowAt({ data, columns, stride }: Matrix, row: number): Float32Array {
  return data.subarray(row * stride, row * stride + columns);
}

export function scale(values: Float32Array | Float64Array, times: number): void {
  for (let at = 0; at < values.length; at++) values[at] *= times;
}

/** In place. Zeros stay as they are. */
export function setLength(values: Float32Array, length: number): void {
  const squares = dot(values, values);
  if (squares > 0) scale(values, length / Math.sqrt(squares));
}

/** Gives each row a length of 1, in place. A row of zeros stays as it is. */
export function unitRows(matrix: Matrix): Matrix {
  for (let row = 0; row < matrix.rows; row++) setLength(rowAt(matrix, row), 1);
  return matrix;
}
