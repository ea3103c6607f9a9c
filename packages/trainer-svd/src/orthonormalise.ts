import type { Matrix, Workspace } from '@medvec/sdk/kernels';

/** A column with less than this share of its squared length left is lost in float32's rounding. */
const leastPivot = 1e-4;
/** With no pivot below this, one pass leaves the columns orthogonal to about four digits. */
const soundPivot = 1e-2;
/** Each pass recovers two of float32's seven digits. */
const mostPasses = 5;

/** Two tall matrices of one shape, so that each product can go from one into the other. */
export interface Basis {
  current: Matrix;
  spare: Matrix;
}

export function swap(basis: Basis): void {
  [basis.current, basis.spare] = [basis.spare, basis.current];
}

/**
 * Makes the columns orthonormal by Cholesky QR, which is all matrix products. Columns that depend on earlier
 * ones become zero. Borrows one square matrix from the workspace.
 */
export async function orthonormalise(workspace: Workspace, basis: Basis): Promise<void> {
  const width = basis.current.columns;
  const release = workspace.mark();
  const square = workspace.matrix(width, width);
  for (let pass = 1; pass <= mostPasses; pass++) {
    await workspace.multiply(square, basis.current, basis.current, { transposeA: true });
    const { inverse, smallestPivot } = invertCholesky(square, pass === mostPasses);
    square.data.set(inverse);
    await workspace.multiply(basis.spare, basis.current, square, { transposeB: true });
    swap(basis);
    if (smallestPivot >= soundPivot) break;
  }
  release();
}

/**
 * L⁻¹, where L · Lᵀ is the Gram matrix. A column whose pivot is lost takes no part in the later ones. What
 * remains of it is left for the next pass to look at, or dropped if `dropLost`.
 */
function invertCholesky({ data: gram, rows: size }: Matrix, dropLost: boolean) {
  const factor = new Float64Array(size * size);
  const inverse = new Float64Array(size * size);
  const reciprocals = new Float64Array(size);
  let smallestPivot = 1;
  for (let i = 0, row = 0; i < size; i++, row += size) {
    const squaredLength = gram[row + i];
    if (squaredLength === 0) continue;
    let remaining = squaredLength;
    for (let j = 0, other = 0; j < i; j++, other += size) {
      let sum = gram[row + j];
      for (let k = 0; k < j; k++) sum -= factor[row + k] * factor[other + k];
      const entry = sum * reciprocals[j];
      factor[row + j] = entry;
      remaining -= entry * entry;
      for (let k = 0; k <= j; k++) inverse[row + k] -= entry * inverse[other + k];
    }
    const pivot = remaining / squaredLength;
    smallestPivot = Math.min(smallestPivot, pivot);
    const lost = pivot < leastPivot;
    const scale = lost && dropLost ? 0 : 1 / Math.sqrt(Math.max(pivot, leastPivot) * squaredLength);
    if (!lost) reciprocals[i] = scale;
    inverse[row + i] = 1;
    for (let k = 0; k <= i; k++) inverse[row + k] *= scale;
  }
  return { inverse, smallestPivot };
}
