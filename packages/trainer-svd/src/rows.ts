import type { Matrix } from '@medvec/sdk/kernels';

/** The start of each row that is not all zeros. */
export function filledRows({ data, rows, columns }: Matrix): number[] {
  const starts = Array.from({ length: rows }, (_, row) => row * columns);
  return starts.filter((start) => data.subarray(start, start + columns).some((value) => value !== 0));
}

/** Takes the mean row from each. Rows of zeros stand for concepts of which nothing is known, and take no part. */
export function centreRows(matrix: Matrix): Matrix {
  const { data, columns } = matrix;
  const starts = filledRows(matrix);
  const sums = new Float64Array(columns);
  for (const start of starts) for (let i = 0; i < columns; i++) sums[i] += data[start + i];
  for (const start of starts) for (let i = 0; i < columns; i++) data[start + i] -= sums[i] / starts.length;
  return matrix;
}
