import { InputError, vectorAt, type Embedding, type Services } from '@medvec/sdk';
import type { Matrix } from '@medvec/sdk/kernels';
import { Pooler, type PoolingOptions } from '@medvec/sdk/patients';
import { ChosenRows, formatCount, indexKeys, type Features } from '@medvec/sdk/unstable';
import type { Rows } from './cohort-rows.js';

/** 2 GB of float32. */
const mostValues = 2 ** 29;

/** Lends `use` each row's pooled vectors, look-back by look-back. Whatever is estimated comes from the training rows. */
export async function withPooledFeatures<Value>(
  cohort: Rows,
  embedding: Embedding,
  { options, kernels }: Pick<Services, 'kernels'> & { options: PoolingOptions },
  use: (features: Features) => Promise<Value>,
): Promise<Value> {
  const pooler = new Pooler(embedding, options);
  const [rows, columns] = [cohort.outcomes.length, cohort.windows * pooler.width];
  if (rows * columns > mostValues) {
    throw new InputError(
      `${formatCount(rows)} rows of ${formatCount(columns)} features need more than the limit of 2 GB. ` +
        'Lower `maxLabels`, or use fewer poolings or look-backs.',
      { option: ['maxLabels'] },
    );
  }
  return kernels.withWorkspace(ChosenRows.bytes(rows, columns), (workspace) => {
    const features = new ChosenRows(workspace, rows, columns);
    pool(features.matrix, cohort, embedding, pooler);
    return use(features);
  });
}

function pool(matrix: Matrix, cohort: Rows, embedding: Embedding, pooler: Pooler): void {
  const { codes, windows, days, outcomes, training } = cohort;
  const rowOf = indexKeys(embedding.keys);
  const vectorOf = Int32Array.from(cohort.concepts, (concept) => {
    const row = rowOf.get(concept);
    // A zero vector says that nothing is known of its concept, and would only blunt the others' mean and extremes.
    return row !== undefined && vectorAt(embedding, row).some((value) => value !== 0) ? row : -1;
  });
  const conceptsOf = (row: number) => {
    const own = Array.from({ length: windows }, () => ({ vectors: [] as number[], days: [] as number[] }));
    for (let at = codes.starts[row]; at < codes.starts[row + 1]; at++) {
      const vector = vectorOf[Math.floor(codes.entries[at] / windows)];
      if (vector < 0) continue;
      own[codes.entries[at] % windows].vectors.push(vector);
      own[codes.entries[at] % windows].days.push(days[at]);
    }
    return own;
  };

  const holders = new Float64Array(embedding.keys.length);
  let covered = 0;
  for (const row of training) {
    // Look-backs all end on one day, so the longest holds the others.
    const { vectors } = conceptsOf(row).reduce((a, b) => (b.vectors.length > a.vectors.length ? b : a));
    for (const vector of vectors) holders[vector]++;
    covered += Number(vectors.length > 0);
  }
  if (!cohort.concepts.some((concept) => rowOf.has(concept)))
    throw new InputError("None of the cohort's concepts has a vector.");
  pooler.weighByRarity(holders, covered);

  for (const row of outcomes.keys()) {
    conceptsOf(row).forEach(({ vectors, days }, window) => {
      if (vectors.length > 0)
        pooler.pool(vectors, days, matrix.data.subarray(row * matrix.stride + window * pooler.width));
    });
  }
  const ones = training.reduce((sum, row) => sum + codes.starts[row + 1] - codes.starts[row], 0);
  const blocks = windows * pooler.poolings.length;
  standardise(matrix, training, blocks, ones / training.length / blocks);
}

/**
 * Centres each column, and scales each block of columns as a whole to this total variance, so that one penalty
 * suits them all and the one-hot codes too. Within a block, the directions in which patients differ most keep their lead.
 */
function standardise(
  { data: values, rows, columns, stride }: Matrix,
  training: Uint32Array,
  blocks: number,
  variance: number,
): void {
  const [means, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (const row of training) {
    for (let column = 0, at = row * stride; column < columns; column++, at++) {
      means[column] += values[at];
      squares[column] += values[at] * values[at];
    }
  }
  const scales = new Float64Array(columns);
  const width = columns / blocks;
  for (let first = 0; first < columns; first += width) {
    let total = 0;
    for (let column = first; column < first + width; column++) {
      means[column] /= training.length;
      total += squares[column] / training.length - means[column] * means[column];
    }
    scales.fill(total > 1e-12 ? Math.sqrt(variance / total) : 0, first, first + width);
  }
  for (let row = 0; row < rows; row++) {
    for (let column = 0, at = row * stride; column < columns; column++, at++)
      values[at] = (values[at] - means[column]) * scales[column];
  }
}
