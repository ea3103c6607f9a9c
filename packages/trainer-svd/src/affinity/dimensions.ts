import type { Random } from '@medvec/sdk';
import { asMatrix, type Matrix } from '@medvec/sdk/kernels';
import { addTo, rowAt, setLength } from '@medvec/sdk/unstable';

/** With more factors than this for its size, a vocabulary's vectors learn its noise. */
const conceptsPerFactor = 15;
const fewestFactors = 32;
export const mostFactors = 208;
/** Enough that two concepts' own directions are nearly at right angles. */
export const ownDimensions = 48;

/** The number of factors that suits so many concepts. */
export function suitedRank(concepts: number): number {
  const wanted = Math.round(concepts / conceptsPerFactor);
  return Math.min(concepts, mostFactors, Math.max(fewestFactors, wanted));
}

/** The length of a vector, and how much of it is factors. Where it is short, they take it all. */
export function shapeFor(concepts: number, dimensions = suitedRank(concepts) + ownDimensions) {
  const isRoomy = dimensions >= suitedRank(concepts) + ownDimensions;
  return { dimensions, rank: isRoomy ? dimensions - ownDimensions : dimensions };
}

/**
 * Fills what the records do not vouch for with a direction of the concept's own, so that the cosine of two concepts
 * shrinks by the root of the product of their reliabilities. A concept with a reliability of 0 gets zeros.
 */
export function withOwnDirections(
  factors: Matrix,
  reliability: Float64Array,
  dimensions: number,
  random: Random,
): Matrix {
  const vectors = asMatrix(new Float32Array(factors.rows * dimensions), factors.rows, dimensions);
  const own = new Float32Array(dimensions - factors.columns || dimensions);
  reliability.forEach((share, row) => {
    for (let i = 0; i < own.length; i++) own[i] = random.float() - 0.5;
    if (share === 0) return;
    const vector = rowAt(vectors, row);
    setLength(own, Math.sqrt(1 - share));
    vector.set(own, dimensions - own.length);
    setLength(addTo(vector, Math.sqrt(share), rowAt(factors, row)), 1);
  });
  return vectors;
}
