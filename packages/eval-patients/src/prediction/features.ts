import { formatCount, indexKeys, InputError, type Embedding } from '@medvec/sdk';
import { Pooler, type PoolingOptions } from '@medvec/sdk/patients';
import type { Cohort } from './cohort-rows.js';
import type { Dense } from './design.js';

/** 2 GB of float32. */
const mostValues = 2 ** 29;

/** Each row's pooled vectors, look-back by look-back. Whatever is estimated comes from the training rows. */
export function pooledFeatures(cohort: Cohort, embedding: Embedding, options: PoolingOptions): Dense {
  const { codes, windows, days, outcomes, training } = cohort;
  const pooler = new Pooler(embedding, options);
  const columns = windows * pooler.width;
  if (outcomes.length * columns > mostValues) {
    throw new InputError(
      `${formatCount(outcomes.length)} rows of ${formatCount(columns)} features need more than the limit of 2 GB. ` +
        'Lower `maxLabels`, or use fewer poolings or look-backs.',
      { option: ['maxLabels'] },
    );
  }
  const rowOf = indexKeys(embedding.keys);
  const vectorOf = Int32Array.from(cohort.concepts, (concept) => rowOf.get(concept) ?? -1);
  const conceptsOf = (row: number) => {
    const own = Array.from({ length: windows }, () => ({ vectors: [] as number[], days: [] as number[] }));
    for (let at = codes.starts[row]; at < codes.starts[row + 1]; at++) {
      const vector = vectorOf[Math.floor(codes.ones[at] / windows)];
      if (vector < 0) continue;
      own[codes.ones[at] % windows].vectors.push(vector);
      own[codes.ones[at] % windows].days.push(days[at]);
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
  if (covered === 0) throw new InputError("None of the cohort's concepts has a vector.");
  pooler.weighByRarity(holders, covered);

  const values = new Float32Array(outcomes.length * columns);
  for (const row of outcomes.keys()) {
    conceptsOf(row).forEach(({ vectors, days }, window) => {
      if (vectors.length > 0)
        pooler.pool(vectors, days, values.subarray(row * columns + window * pooler.width));
    });
  }
  const ones = training.reduce((sum, row) => sum + codes.starts[row + 1] - codes.starts[row], 0);
  const blocks = windows * pooler.poolings.length;
  standardise({ values, columns }, training, blocks, ones / training.length / blocks);
  return { values, columns };
}

/**
 * Centres each column, and scales each block of columns as a whole to this total variance, so that one penalty
 * suits them all and the one-hot codes too. Within a block, the directions in which patients differ most keep their lead.
 */
function standardise(
  { values, columns }: Dense,
  training: Uint32Array,
  blocks: number,
  variance: number,
): void {
  const [means, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (const row of training) {
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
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
  for (let at = 0; at < values.length;) {
    for (let column = 0; column < columns; column++, at++)
      values[at] = (values[at] - means[column]) * scales[column];
  }
}
