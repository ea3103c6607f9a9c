import type { SparseMatrix } from './matrix.js';
import type { Workspace } from './workspace.js';

/** Rows and their cosines with a query, of which the first `count` hold. The next search overwrites them. */
export interface NearestRows {
  count: number;
  rows: Uint32Array;
  cosines: Float32Array;
}

/** Of the rows that the rarest columns point to, this many for each one wanted are scored in full. */
const oversampling = 3;

/** Finds the rows of a sparse matrix that lie nearest to a query. Rows and queries are positive and of unit length. */
export class InvertedIndex {
  private readonly rows: SparseMatrix;
  private readonly postings: SparseMatrix;
  private readonly query: Float32Array;
  private readonly sums: Float32Array;
  private readonly scores: Float32Array;
  private readonly touched: Uint32Array;
  private readonly positions: Uint32Array;
  private readonly found: NearestRows;
  /** Asking an array for its address costs as much as adding a short list of postings. */
  private readonly at: Record<'sums' | 'scores' | 'touched' | 'rows' | 'values', number>;

  static bytes({ rowStarts, columns }: SparseMatrix, width: number): number {
    return 4 * (4 * columns.length + 5 * rowStarts.length + width);
  }

  constructor(
    private readonly workspace: Workspace,
    { rowStarts, columns, values }: SparseMatrix,
    width: number,
  ) {
    const height = rowStarts.length - 1;
    this.rows = {
      rowStarts: workspace.uint32(rowStarts),
      columns: workspace.uint32(columns),
      values: workspace.float32(values),
    };
    const starts = new Uint32Array(width + 1);
    for (let entry = 0; entry < columns.length; entry++) starts[columns[entry] + 1]++;
    for (let column = 0; column < width; column++) starts[column + 1] += starts[column];
    this.postings = {
      rowStarts: starts,
      columns: workspace.uint32(columns.length),
      values: workspace.float32(columns.length),
    };
    const next = starts.slice();
    for (let row = 0, entry = 0; row < height; row++) {
      for (; entry < rowStarts[row + 1]; entry++) {
        this.postings.columns[next[columns[entry]]] = row;
        this.postings.values[next[columns[entry]]++] = values[entry];
      }
    }
    this.query = workspace.float32(width);
    [this.sums, this.scores] = [workspace.float32(height), workspace.float32(height)];
    [this.touched, this.positions] = [workspace.uint32(height + 1), workspace.uint32(height)];
    this.found = { count: 0, rows: new Uint32Array(height), cosines: new Float32Array(height) };
    const [sums, scores, touched, rows, weights] = [
      this.sums,
      this.scores,
      this.touched,
      this.postings.columns,
      this.postings.values,
    ].map((array) => workspace.addressOf(array));
    this.at = { sums, scores, touched, rows, values: weights };
  }

  /**
   * The `k` nearest rows. It is exact if the query's columns have at most `budget` postings. Otherwise the rarest
   * columns propose the rows, so that the time does not grow with the matrix.
   */
  nearest(columns: readonly number[], weights: readonly number[], k: number, budget: number): NearestRows {
    const {
      at,
      postings: { rowStarts: starts },
      sums,
      scores,
      touched,
      positions,
      workspace,
    } = this;
    const { scatterRow, addPostings, takeSums } = workspace.pool.exports;
    const lengthOf = (entry: number) => starts[columns[entry] + 1] - starts[columns[entry]];
    let total = 0;
    for (let entry = 0; entry < columns.length; entry++) total += lengthOf(entry);

    // Unless the postings are few, a pass over all the rows costs less than listing those that they touch.
    if (total <= budget && (sums.length <= 8 * total || k >= sums.length)) {
      for (let entry = 0; entry < columns.length; entry++) {
        const start = 4 * starts[columns[entry]];
        scatterRow(at.sums, sums.length, at.rows + start, at.values + start, lengthOf(entry), weights[entry]);
      }
      const found = this.keep(sums, sums.length, k);
      sums.fill(0);
      return found;
    }

    let count = 0;
    let left = budget;
    for (const entry of [...columns.keys()].sort((a, b) => lengthOf(a) - lengthOf(b))) {
      const [start, length] = [4 * starts[columns[entry]], Math.min(left, lengthOf(entry))];
      count = addPostings(
        at.sums,
        at.touched,
        count,
        at.rows + start,
        at.values + start,
        length,
        weights[entry],
      );
      if ((left -= length) === 0) break;
    }
    takeSums(at.scores, at.sums, at.touched, count);
    if (total > budget) {
      count = workspace.selectLargest(positions, scores, count, oversampling * k);
      for (let place = 0; place < count; place++) touched[place] = touched[positions[place]];
      this.scoreInFull(columns, weights, count);
    }
    return this.keep(scores, count, k, touched);
  }

  private scoreInFull(columns: readonly number[], weights: readonly number[], count: number): void {
    const { at, query, rows, workspace } = this;
    const addresses = [query, rows.rowStarts, rows.columns, rows.values].map((array) =>
      workspace.addressOf(array),
    );
    columns.forEach((column, entry) => (query[column] = weights[entry]));
    workspace.pool.exports.scoreRows(at.scores, at.touched, count, ...addresses);
    for (const column of columns) query[column] = 0;
  }

  private keep(scores: Float32Array, count: number, k: number, rows?: Uint32Array): NearestRows {
    const { found, positions } = this;
    found.count = this.workspace.selectLargest(positions, scores, count, k);
    for (let place = 0; place < found.count; place++) {
      found.rows[place] = rows ? rows[positions[place]] : positions[place];
      found.cosines[place] = scores[positions[place]];
    }
    return found;
  }
}
