import { log, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { addTo, conjugateGradient, dot, rowAt, scale, setLength, sumOf } from '@medvec/sdk/unstable';
import type { CodeBook } from './code-book.js';
import { constants } from './constants.js';
import { operatorBytes, operatorOf, valuesOf, type SparseRows } from '../sparse-rows.js';

const solverSteps = 20;

/** What the records taught of the first concepts of the book. */
export interface Learnt {
  vectors: Matrix;
  mentions: Float64Array;
  /** How far each one's own records are believed, from 0 for a vector of zeros up to 1. */
  trust: Float64Array;
  /** How far they are more than chance, from 0 to 1. */
  reliability: Float64Array;
}

/** The workspace that `recordVectors` needs, its result included. */
export function recordBytes(features: SparseRows, recorded: number, dimensions: number): number {
  const rows = features.rowStarts.length - 1;
  return operatorBytes(features) + 4 * dimensions * (rows + features.width + 3 * recorded);
}

/**
 * What the records say of each concept and of its kin. A row has unit length, but for a concept whose own records
 * say little: that is shorter where its kin are few or disagree.
 */
export async function recordVectors(
  workspace: Workspace,
  { families }: CodeBook,
  features: SparseRows,
  learnt: Learnt,
): Promise<Matrix> {
  const vectors = await predictFromKin(workspace, features, learnt);
  const familyMean = new Float32Array(vectors.columns);
  for (const rows of families) {
    const recorded = rows.filter((row) => learnt.trust[row] > 0);
    const weights = recorded.map((row) => learnt.reliability[row] * log(1 + learnt.mentions[row]));
    const total = sumOf(weights);
    familyMean.fill(0);
    recorded.forEach((row, index) => addTo(familyMean, weights[index] / total, rowAt(learnt.vectors, row)));

    for (const row of rows) {
      const [vector, trust] = [rowAt(vectors, row), learnt.trust[row] ?? 0];
      scale(vector, 1 - trust);
      addTo(vector, constants.familyRecords, familyMean);
      const reliability = trust > 0 ? learnt.reliability[row] : 0;
      const ofKin =
        rows.length > 1 || valuesOf(features, row).length > 0 ? Math.min(1, dot(vector, vector)) : 0;
      if (trust > 0) addTo(vector, trust + reliability * constants.ownWeight, rowAt(learnt.vectors, row));
      setLength(vector, Math.sqrt(reliability + (1 - reliability) * ofKin));
    }
  }
  return vectors;
}

/**
 * Ridge regression from features to vectors, in which a concept weighs as it is trusted. With F the features
 * and D each concept's own variance, it solves (F · Fᵀ + D) · A = vectors by conjugate gradients, and so never
 * forms the matrix of kinships.
 */
async function predictFromKin(workspace: Workspace, features: SparseRows, learnt: Learnt): Promise<Matrix> {
  const { rows, columns } = learnt.vectors;
  const predicted = workspace.matrix(features.rowStarts.length - 1, columns);
  const release = workspace.mark();
  const coefficients = workspace.matrix(features.width, columns);
  const releaseSolver = workspace.mark();

  // Each row is scaled so that the system's diagonal is 1, which takes fewer steps.
  const scales = learnt.trust.map((trust) => Math.sqrt(trust / (trust + constants.ridgePenalty)));
  const { matrix, transpose } = operatorOf(workspace, features, scales);
  const variances = scales.map((_, row) => 1 - dot(valuesOf(matrix, row), valuesOf(matrix, row)));
  const residual = { ...learnt.vectors, data: learnt.vectors.data.slice() };
  scales.forEach((by, row) => scale(rowAt(residual, row), by));
  const [solution, image] = [workspace.matrix(rows, columns), workspace.matrix(rows, columns)];
  const direction = workspace.matrix(rows, columns);
  const times = async () => {
    await workspace.multiplySparse(coefficients, transpose, direction);
    await workspace.multiplySparse(image, matrix, coefficients);
    variances.forEach((variance, row) => addTo(rowAt(image, row), variance, rowAt(direction, row)));
    return image.data;
  };
  await conjugateGradient({ times }, residual.data, {
    steps: solverSteps,
    tolerance: 1e-8,
    solution: solution.data,
    direction: direction.data,
  });
  await workspace.multiplySparse(coefficients, transpose, solution);
  releaseSolver();

  const all = {
    rowStarts: workspace.uint32(features.rowStarts),
    columns: workspace.uint32(features.columns),
    values: workspace.float32(features.values),
  };
  await workspace.multiplySparse(predicted, all, coefficients);
  release();
  return predicted;
}
