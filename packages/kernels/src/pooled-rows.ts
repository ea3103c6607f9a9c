import { Arena } from './arena.js';
import { instantiate } from './binary.js';

/**
 * Sums and extremes of distinct rows of a matrix. It keeps a copy in memory of its own, runs on the calling thread, and
 * needs no closing. Each result lasts until the next of its kind.
 */
export class PooledRows extends Arena {
  private readonly kernels = instantiate(this.memory);
  private readonly values: Float32Array;
  private readonly stride: number;
  private readonly chosen: Uint32Array;
  private readonly weights: Float64Array;
  private readonly total: Float64Array;
  private readonly ends: { max: Float32Array; min: Float32Array };

  /** @param values Row after row. */
  constructor(values: Float32Array, rows: number, columns: number) {
    const stride = 4 * Math.ceil(columns / 4);
    super(4 * stride * (rows + 4) + 12 * rows);
    this.stride = stride;
    this.values = this.float32(rows * stride);
    for (let row = 0; row < rows; row++)
      this.values.set(values.subarray(row * columns, (row + 1) * columns), row * stride);
    this.chosen = this.uint32(rows);
    this.weights = this.float64(rows);
    this.total = this.float64(stride + 16).subarray(0, columns);
    const [max, min] = [0, 1].map(() => this.float32(stride).subarray(0, columns));
    this.ends = { max, min };
  }

  sum(rows: ArrayLike<number>, weights: ArrayLike<number>): Float64Array {
    for (let at = 0; at < rows.length; at++) this.weights[at] = weights[at];
    this.pool('poolSum', rows, this.weights, this.total);
    return this.total;
  }

  /** Of one row at least. */
  extremes(rows: ArrayLike<number>): { max: Float32Array; min: Float32Array } {
    this.pool('poolExtremes', rows, this.ends.max, this.ends.min);
    return this.ends;
  }

  private pool(
    kernel: string,
    rows: ArrayLike<number>,
    first: ArrayBufferView,
    second: ArrayBufferView,
  ): void {
    const { values, stride, chosen } = this;
    for (let at = 0; at < rows.length; at++) chosen[at] = rows[at];
    this.kernels[kernel](
      values.byteOffset,
      4 * stride,
      chosen.byteOffset,
      rows.length,
      first.byteOffset,
      second.byteOffset,
    );
  }
}
