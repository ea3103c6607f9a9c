import type { Matrix } from './matrix.js';
import type { Workspace } from './workspace.js';

/** The number of queries that these kernels serve at once. */
const size = 32;

/** Every text has the same room for coefficients, of which it uses the first `counts[text]`. */
export interface DualCoefficients {
  counts: Uint32Array;
  classes: Uint32Array;
  weights: Float32Array;
}

/** Text `texts[i]` was given `counts[i]` times for class `classes[i]`. */
export interface Links {
  texts: Uint32Array;
  classes: Uint32Array;
  counts: Uint32Array;
}

/** How much a text counts towards a query at cosine c > 0: `linear · c + square · c² + cube · c³`. */
export interface PolynomialKernel {
  linear: number;
  square: number;
  cube: number;
}

/**
 * Sets `sums[class, query]` to the total of the coefficients for the class, each times the kernel of its text and
 * the query. `cosines` has a row a query and a column a text. It runs on the calling thread.
 */
function decide(
  workspace: Workspace,
  sums: Matrix,
  cosines: Matrix,
  coefficients: DualCoefficients,
  kernel: PolynomialKernel,
): void {
  const { counts, classes, weights } = coefficients;
  if (sums.stride !== size || cosines.rows !== size || cosines.columns < counts.length) {
    throw new RangeError(`Decision values are summed for ${size} queries, with a cosine for every text.`);
  }
  const address = (array: ArrayBufferView) => workspace.addressOf(array);
  sums.data.fill(0);
  // prettier-ignore
  workspace.pool.exports.addDecisionValues(
    address(sums.data), address(cosines.data), cosines.stride * 4, counts.length,
    address(counts), address(classes), address(weights), classes.length / counts.length,
    kernel.linear, kernel.square, kernel.cube,
  );
}

/**
 * Over the texts linked to a class, sets `nearest[class, query]` to the highest cosine with the query, and
 * `density[class, query]` to the sum of the cosines' cubes. It runs on the calling thread.
 */
function measure(
  workspace: Workspace,
  { nearest, density }: { nearest: Matrix; density: Matrix },
  cosines: Matrix,
  { texts, classes, counts }: Links,
): void {
  if (nearest.stride !== size || density.stride !== size || cosines.rows !== size) {
    throw new RangeError(`Links are measured for ${size} queries.`);
  }
  const address = (array: ArrayBufferView) => workspace.addressOf(array);
  nearest.data.fill(0);
  density.data.fill(0);
  // prettier-ignore
  workspace.pool.exports.addLinks(
    address(nearest.data), address(density.data), address(cosines.data), cosines.stride * 4,
    texts.length, address(texts), address(classes), address(counts),
  );
}

export const kernelBatch = { size, decide, measure };
