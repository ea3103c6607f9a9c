import { dimensionsOf, dot, InputError, listOf, sumOf, type Embedding } from '@medvec/core';
import { log, PooledRows, pow } from '@medvec/kernels';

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
  private readonly vectors: PooledRows;
  private readonly dimensions: number;
  private idf = new Float64Array();

  constructor(embedding: Embedding, { pooling = 'mean', halfLife }: PoolingOptions) {
    this.poolings = listOf(pooling);
    this.halfLife = halfLife ?? 365;
    if (this.poolings.length === 0 || !this.poolings.every((name) => poolings.includes(name)))
      throw new InputError(`The pooling must be one of ${poolings.join(', ')}, or a list of them.`);
    if (halfLife !== undefined && !this.needsDays)
      throw new InputError('A half-life applies only to the pooling "decay".');
    if (!(this.halfLife > 0)) throw new InputError('The half-life must be a number of days above 0.');
    this.dimensions = dimensionsOf(embedding);
    this.vectors = new PooledRows(embedding.vectors.data, embedding.keys.length, this.dimensions);
    this.width = this.poolings.length * this.dimensions;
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
    const { vectors, dimensions } = this;
    let extremes: ReturnType<PooledRows['extremes']> | undefined;
    this.poolings.forEach((pooling, place) => {
      const start = place * dimensions;
      if (pooling === 'max' || pooling === 'min') {
        const values = (extremes ??= vectors.extremes(rows))[pooling];
        for (let column = 0; column < dimensions; column++) out[start + column] = values[column];
        return;
      }
      const weights = this.weightsOf(pooling, rows, days);
      const sum = vectors.sum(rows, weights);
      const divisor = pooling === 'unit' ? Math.sqrt(dot(sum, sum)) || 1 : sumOf(weights);
      for (let column = 0; column < dimensions; column++) out[start + column] = sum[column] / divisor;
    });
  }

  /** For a pooling that is a weighted sum. The other two are as for `pool`. */
  weightsOf(pooling: Pooling, rows: Rows, days: readonly number[]): number[] {
    if (pooling === 'mean') return new Array<number>(rows.length).fill(1);
    if (pooling !== 'decay') return Array.from(rows, (row) => this.idf[row]);
    // Only the ratios of weights matter, so age counts from the last concept, and not all can underflow.
    const latest = days.reduce((a, b) => Math.max(a, b));
    return days.map((day) => pow(0.5, (latest - day) / this.halfLife));
  }
}
