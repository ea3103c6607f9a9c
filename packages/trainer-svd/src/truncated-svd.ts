import type { Progress, Random } from '@medvec/sdk';
import { columnsOf, pow, type Matrix, type SparseMatrix, type Workspace } from '@medvec/sdk/kernels';
import { addTo } from '@medvec/sdk/unstable';
import { EigenvalueDecomposition, Matrix as Float64Matrix } from 'ml-matrix';
import { orthonormalise, swap, type Basis } from './orthonormalise.js';

/** A sparse matrix and its transpose, which may be the same object. */
export interface Operator {
  matrix: SparseMatrix;
  transpose: SparseMatrix;
}

export interface Factors {
  /** U · S: each row of the matrix, projected on the right singular vectors. It lies in the workspace. */
  projected: Matrix;
  /** The largest first. */
  singularValues: Float64Array;
}

/**
 * Each step multiplies the basis by MᵀM − shift · I. The shifts are shares of the least squared singular
 * value in the basis. They are the roots of a Chebyshev polynomial, which damps everything below that value
 * far faster than plain powers do. The first steps have none, as the value is not yet known.
 */
const exactShifts = [0, 0, 0.691, 0.309, 0.962, 0.038];
/** Enough where only the span of the leading vectors matters, and not the last few of them. */
export const roughShifts = [0, 0, 0.5];

/** Singular values below this share of the largest are rounding errors. */
const negligible = 1e-6;

/** Spare columns put a gap between the wanted singular values and the damped ones. Kernels go by 32 columns. */
function basisWidth(size: number, rank: number): number {
  return Math.min(size, 32 * Math.ceil((1.2 * rank + 16) / 32));
}

/** The workspace that `truncatedSvd` needs, its result included. */
export function svdBytes(rows: number, rank: number, columns = rows): number {
  const width = basisWidth(columns, rank);
  return 4 * (rows * rank + (rows + 2 * columns) * width + width * width);
}

/** The leading singular values and left vectors, by Chebyshev-filtered subspace iteration. */
export async function truncatedSvd(
  workspace: Workspace,
  { matrix, transpose }: Operator,
  {
    rank,
    random,
    progress,
    shifts = exactShifts,
  }: { rank: number; random: Random; progress?: Progress; shifts?: number[] },
): Promise<Factors> {
  const [rows, size] = [matrix, transpose].map(({ rowStarts }) => rowStarts.length - 1);
  const width = basisWidth(size, rank);
  const projected = workspace.matrix(rows, rank);
  const release = workspace.mark();
  const basis: Basis = { current: workspace.matrix(size, width), spare: workspace.matrix(size, width) };
  const image = workspace.matrix(rows, width);

  if (width === size) {
    for (let i = 0; i < size; i++) basis.current.data[i * size + i] = 1;
  } else {
    fillAtRandom(basis.current.data, random);
    for (const [step, share] of shifts.entries()) {
      progress?.('Factorising', step, shifts.length + 1);
      await workspace.multiplySparse(image, matrix, basis.current);
      await workspace.multiplySparse(basis.spare, transpose, image);
      if (share > 0) addTo(basis.spare.data, -share * leastSquaredLength(image), basis.current.data);
      swap(basis);
      await orthonormalise(workspace, basis);
    }
  }

  await workspace.multiplySparse(image, matrix, basis.current);
  const square = workspace.matrix(width, width);
  await workspace.multiply(square, image, image, { transposeA: true });
  const singularValues = diagonalise(square).slice(0, rank);
  await workspace.multiply(projected, image, columnsOf(square, 0, rank));
  release();
  progress?.('Factorising', shifts.length + 1, shifts.length + 1);
  return { projected, singularValues };
}

/** Turns U · S into U · S^power, in place. */
export function weighByPower({ projected, singularValues }: Factors, power: number): Matrix {
  const { data, columns } = projected;
  const scales = singularValues.map((value) =>
    value > negligible * singularValues[0] ? pow(value, power - 1) : 0,
  );
  for (let row = 0; row < data.length; row += columns) {
    for (let column = 0; column < columns; column++) data[row + column] *= scales[column];
  }
  return projected;
}

function fillAtRandom(values: Float32Array, random: Random): void {
  for (let i = 0; i < values.length; i++) values[i] = random.float() - 0.5;
}

function leastSquaredLength({ data, columns }: Matrix): number {
  const sums = new Float64Array(columns);
  for (let row = 0; row < data.length; row += columns) {
    for (let column = 0; column < columns; column++) sums[column] += data[row + column] * data[row + column];
  }
  return Math.min(...sums);
}

/** Replaces a Gram matrix by its eigenvectors, and gives the roots of their eigenvalues, the largest first. */
function diagonalise({ data, rows: size }: Matrix): Float64Array {
  const gram = Float64Matrix.from1DArray(size, size, data);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  for (let row = 0; row < size; row++) data.set(eigenvectorMatrix.getRow(row).reverse(), row * size);
  return Float64Array.from(realEigenvalues.reverse(), (value) => Math.sqrt(Math.max(0, value)));
}
