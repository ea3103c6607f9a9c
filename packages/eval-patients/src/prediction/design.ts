/** Row after row, `columns` values each. */
export interface Dense {
  values: Float32Array;
  columns: number;
}

/** Row `i` has a 1 in the columns `ones[starts[i]]` up to `ones[starts[i + 1]]`. */
export interface OneHot {
  starts: Uint32Array;
  ones: Uint32Array;
  columns: number;
}

/** The features of a regression: dense columns, then one-hot ones, then a 1 for the intercept. */
export class Design {
  readonly width: number;
  private readonly values: Float32Array;
  private readonly dense: number;
  private readonly starts: Uint32Array | undefined;
  private readonly ones: Uint32Array;

  constructor({ dense, oneHot }: { dense?: Dense; oneHot?: OneHot }) {
    this.values = dense?.values ?? new Float32Array();
    this.dense = dense?.columns ?? 0;
    this.starts = oneHot?.starts;
    this.ones = oneHot?.ones ?? new Uint32Array();
    this.width = this.dense + (oneHot?.columns ?? 0) + 1;
  }

  dotRow(weights: Float64Array, row: number): number {
    const { values, dense, starts, ones } = this;
    const first = row * dense;
    // Four sums, so that no addition waits for the one before it.
    let a = weights[this.width - 1], b = 0, c = 0, d = 0, column = 0; // prettier-ignore
    for (; column + 4 <= dense; column += 4) {
      a += values[first + column] * weights[column];
      b += values[first + column + 1] * weights[column + 1];
      c += values[first + column + 2] * weights[column + 2];
      d += values[first + column + 3] * weights[column + 3];
    }
    for (; column < dense; column++) a += values[first + column] * weights[column];
    if (starts) for (let at = starts[row]; at < starts[row + 1]; at++) a += weights[dense + ones[at]];
    return a + b + c + d;
  }

  addRow(sum: Float64Array, row: number, scale: number): void {
    const { values, dense } = this;
    const first = row * dense;
    for (let column = 0; column < dense; column++) sum[column] += scale * values[first + column];
    this.addOnes(sum, row, scale);
  }

  addSquares(sum: Float64Array, row: number, scale: number): void {
    const { values, dense } = this;
    const first = row * dense;
    for (let column = 0; column < dense; column++)
      sum[column] += scale * values[first + column] * values[first + column];
    this.addOnes(sum, row, scale);
  }

  private addOnes(sum: Float64Array, row: number, scale: number): void {
    const { dense, starts, ones } = this;
    if (starts) for (let at = starts[row]; at < starts[row + 1]; at++) sum[dense + ones[at]] += scale;
    sum[this.width - 1] += scale;
  }
}
