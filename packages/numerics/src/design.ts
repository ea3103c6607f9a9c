/** Some columns of a regression, known by their products with any choice of rows. */
export interface Features {
  readonly columns: number;
  /** Adds to `out[i]` the dot product of `vector` with row `rows[i]`. */
  addDots(out: Float64Array, rows: Uint32Array, vector: Float64Array): void | Promise<void>;
  /** Adds to `out` each row `rows[i]`, or its squares, times `scales[i]`. */
  addSum(out: Float64Array, rows: Uint32Array, scales: Float64Array, squared: boolean): void | Promise<void>;
  /** Fewer columns, which give the same model when it is fitted on these rows. */
  narrowedTo?(rows: Uint32Array): Features;
}

/** Row `i` has its entries from `starts[i]` up to `starts[i + 1]`. Without `values`, each is a 1. */
export class SparseFeatures implements Features {
  constructor(
    readonly columns: number,
    readonly starts: Uint32Array,
    readonly entries: Uint32Array,
    readonly values?: Float32Array,
  ) {}

  /** The same, with the columns that none of these rows has made into one. A fit on them gives it no weight. */
  narrowedTo(rows: Uint32Array): SparseFeatures {
    const { starts, entries, values } = this;
    const columnOf = new Uint32Array(this.columns);
    let columns = 1;
    for (const row of rows)
      for (let at = starts[row]; at < starts[row + 1]; at++) columnOf[entries[at]] ||= columns++;
    const narrowed = new Uint32Array(entries.length);
    for (let at = 0; at < entries.length; at++) narrowed[at] = columnOf[entries[at]];
    return new SparseFeatures(columns, starts, narrowed, values);
  }

  addDots(out: Float64Array, rows: Uint32Array, vector: Float64Array): void {
    const { starts, entries, values } = this;
    for (let place = 0; place < rows.length; place++) {
      const end = starts[rows[place] + 1];
      let sum = 0;
      if (values) for (let at = starts[rows[place]]; at < end; at++) sum += values[at] * vector[entries[at]];
      else for (let at = starts[rows[place]]; at < end; at++) sum += vector[entries[at]];
      out[place] += sum;
    }
  }

  addSum(out: Float64Array, rows: Uint32Array, scales: Float64Array, squared: boolean): void {
    const { starts, entries, values } = this;
    for (let place = 0; place < rows.length; place++) {
      const end = starts[rows[place] + 1];
      const scale = scales[place];
      let at = starts[rows[place]];
      if (!values) for (; at < end; at++) out[entries[at]] += scale;
      else for (; at < end; at++) out[entries[at]] += scale * values[at] * (squared ? values[at] : 1);
    }
  }
}

/** Features side by side, then a 1 for the intercept. */
export class Design {
  readonly width: number;
  private readonly starts = [0];

  constructor(readonly parts: readonly Features[]) {
    for (const { columns } of parts) this.starts.push(this.starts.at(-1)! + columns);
    this.width = this.starts.at(-1)! + 1;
  }

  /** The share of a vector of `width` numbers that belongs to one of the parts. */
  shareOf(vector: Float64Array, part: number): Float64Array {
    return vector.subarray(this.starts[part], this.starts[part + 1]);
  }

  /** Each row's dot product with the weights: in a logistic regression, its log odds. */
  async times(rows: Uint32Array, weights: Float64Array): Promise<Float64Array> {
    const dots = new Float64Array(rows.length).fill(weights[this.width - 1]);
    for (const [at, part] of this.parts.entries()) await part.addDots(dots, rows, this.shareOf(weights, at));
    return dots;
  }

  /** Adds to `sum` each row `rows[i]`, or its squares, times `scales[i]`. */
  async addSum(sum: Float64Array, rows: Uint32Array, scales: Float64Array, squared = false): Promise<void> {
    for (const [at, part] of this.parts.entries())
      await part.addSum(this.shareOf(sum, at), rows, scales, squared);
    for (let place = 0; place < scales.length; place++) sum[this.width - 1] += scales[place];
  }
}
