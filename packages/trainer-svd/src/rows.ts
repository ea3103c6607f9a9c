import { dot } from '@medvec/sdk';
import type { Matrix } from '@medvec/sdk/kernels';

/** Makes each row unit length. A row of zeros stays as it is. */
export function normaliseRows({ data, columns }: Matrix): void {
  for (let start = 0; start < data.length; start += columns) {
    let squares = 0;
    for (let i = start; i < start + columns; i++) squares += data[i] * data[i];
    const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
    for (let i = start; i < start + columns; i++) data[i] *= scale;
  }
}

/** The start of each row that is not all zeros. */
export function filledRows({ data, rows, columns }: Matrix): number[] {
  const starts = Array.from({ length: rows }, (_, row) => row * columns);
  return starts.filter((start) => data.subarray(start, start + columns).some((value) => value !== 0));
}

/** Takes the mean row from each. Rows of zeros stand for concepts of which nothing is known, and take no part. */
export function centreRows(matrix: Matrix): void {
  const { data, columns } = matrix;
  const starts = filledRows(matrix);
  const sums = new Float64Array(columns);
  for (const start of starts) for (let i = 0; i < columns; i++) sums[i] += data[start + i];
  for (const start of starts) for (let i = 0; i < columns; i++) data[start + i] -= sums[i] / starts.length;
}

/** A view of one row. */
export function rowAt({ data, columns, stride }: Matrix, row: number): Float32Array {
  return data.subarray(row * stride, row * stride + columns);
}

export function scale(values: Float32Array, times: number): void {
  for (let i = 0; i < values.length; i++) values[i] *= times;
}

/** Zeros stay as they are. */
export function setLength(values: Float32Array, length: number): void {
  const squares = dot(values, values);
  if (squares > 0) scale(values, length / Math.sqrt(squares));
}
