import { addTo, dimensionsOf, InputError, listOf, vectorAt, type Embedding } from '@medvec/core';
import { log, pow } from '@medvec/kernels';

export const poolings = ['mean', 'idf', 'decay', 'unit', 'max', 'min'] as const;

export type Pooling = (typeof poolings)[number];

export interface PoolingOptions {
  /** Each makes one vector of a patient's distinct concepts. Several stand side by side. The default is `mean`. */
  pooling?: Pooling | Pooling[];
  /** For `decay`, the days in which a weight halves. The default is 365. */
  halfLife?: number;
}

type Rows = readonly number[] | Uint32Array;

/** Makes the features of one set of concepts. */
export class Pooler {
  /** How many features there are. */
  readonly width: number;
  readonly poolings: Pooling[];
  private readonly halfLife: number;
  private readonly sum: Float64Array;
  private idf = new Float64Array();

  constructor(
    private readonly embedding: Embedding,
    { pooling = 'mean', halfLife }: PoolingOptions,
  ) {
    this.poolings = listOf(pooling);
    this.halfLife = halfLife ?? 365;
    if (this.poolings.length === 0 || !this.poolings.every((name) => poolings.includes(name)))
      throw new InputError(`The pooling must be one of ${poolings.join(', ')}, or a list of them.`);
    if (halfLife !== undefined && !this.needsDays)
      throw new InputError('A half-life applies only to the pooling "decay".');
    if (!(this.halfLife > 0)) throw new InputError('The half-life must be a number of days above 0.');
    this.sum = new Float64Array(dimensionsOf(embedding));
    this.width = this.poolings.length * this.sum.length;
  }

  get needsDays(): boolean {
    return this.poolings.includes('decay');
  }

  /** If so, `weighByRarity` comes before `pool`. */
  get needsRarity(): boolean {
    return this.poolings.includes('idf') || this.poolings.includes('unit');
  }

  /**
   * Sets the smoothed inverse document frequency, which is never zero.
   * @param holders For each row of the embedding, how many of these patients have it.
   */
  weighByRarity(holders: Float64Array, patients: number): void {
    this.idf = holders.map((count) => 1 + log((1 + patients) / (1 + count)));
  }

  /**
   * Writes the features to `out`.
   * @param rows Of the embedding: distinct, and one at least.
   * @param days For `decay`, the last day on which the patient had each.
   */
  pool(rows: Rows, days: readonly number[], out: Float32Array): void {
    const { sum } = this;
    this.poolings.forEach((pooling, place) => {
      const block = out.subarray(place * sum.length, (place + 1) * sum.length);
      if (pooling === 'max' || pooling === 'min') return this.extremes(rows, pooling === 'max', block);
      const weights = this.weightsOf(pooling, rows, days);
      this.sumRows(rows, weights);
      const divisor =
        pooling === 'unit'
          ? Math.sqrt(sum.reduce((squares, value) => squares + value * value, 0)) || 1
          : weights.reduce((all, weight) => all + weight);
      for (let column = 0; column < sum.length; column++) block[column] = sum[column] / divisor;
    });
  }

  /** Four rows at a time, which saves going back to the sums, and adds in the same order as one at a time. */
  private sumRows(rows: Rows, weights: number[]): void {
    const sum = this.sum.fill(0);
    const { data } = this.embedding.vectors;
    let at = 0;
    for (; at + 4 <= rows.length; at += 4) {
      const a = rows[at] * sum.length,
        b = rows[at + 1] * sum.length,
        c = rows[at + 2] * sum.length,
        d = rows[at + 3] * sum.length;
      const wa = weights[at],
        wb = weights[at + 1],
        wc = weights[at + 2],
        wd = weights[at + 3];
      for (let i = 0; i < sum.length; i++)
        sum[i] = sum[i] + wa * data[a + i] + wb * data[b + i] + wc * data[c + i] + wd * data[d + i];
    }
    for (; at < rows.length; at++) addTo(sum, weights[at], vectorAt(this.embedding, rows[at]));
  }

  private weightsOf(pooling: Pooling, rows: Rows, days: readonly number[]): number[] {
    if (pooling === 'mean') return new Array<number>(rows.length).fill(1);
    if (pooling !== 'decay') return Array.from(rows, (row) => this.idf[row]);
    // Only the ratios of weights matter, so age counts from the last concept, and not all can underflow.
    const latest = days.reduce((a, b) => Math.max(a, b));
    return days.map((day) => pow(0.5, (latest - day) / this.halfLife));
  }

  private extremes(rows: Rows, largest: boolean, block: Float32Array): void {
    block.set(vectorAt(this.embedding, rows[0]));
    for (const row of rows) {
      const vector = vectorAt(this.embedding, row);
      for (let column = 0; column < block.length; column++)
        if (vector[column] > block[column] === largest) block[column] = vector[column];
    }
  }
}
