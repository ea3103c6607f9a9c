import type { Matrix } from './matrix.js';
import type { Workspace } from './workspace.js';

const rowsPerTask = 512;

const padded = (columns: number) => 4 * Math.ceil(columns / 4);

/** A dense matrix in a workspace, for products of a vector with any choice of its rows. Await each before the next. */
export class ChosenRows {
  static bytes(rows: number, columns: number): number {
    return 4 * (2 * rows + padded(columns) * (rows + 1 + Math.ceil(rows / rowsPerTask)));
  }

  /** Zeros, for the caller to fill. */
  readonly matrix: Matrix;
  private readonly chosen: Uint32Array;
  private readonly perRow: Float32Array;
  private readonly vector: Float32Array;
  private readonly sums: Float32Array;

  constructor(
    private readonly workspace: Workspace,
    rows: number,
    readonly columns: number,
  ) {
    const stride = padded(columns);
    this.matrix = { data: workspace.float32(rows * stride), rows, columns, stride };
    this.chosen = workspace.uint32(rows);
    this.perRow = workspace.float32(rows);
    this.vector = workspace.float32(stride);
    this.sums = workspace.float32(stride * Math.ceil(rows / rowsPerTask));
  }

  /** Adds to `out[i]` the dot product of `vector` with row `rows[i]`. */
  async addDots(out: Float64Array, rows: Uint32Array, vector: Float64Array): Promise<void> {
    const { perRow } = this;
    this.vector.set(vector);
    await this.run('dotChosenTask', rows, [this.vector, perRow]);
    for (let place = 0; place < rows.length; place++) out[place] += perRow[place];
  }

  /** Adds to `out` each row `rows[i]`, or its squares, times `scales[i]`. */
  async addSum(out: Float64Array, rows: Uint32Array, scales: Float64Array, squared = false): Promise<void> {
    const { sums, matrix } = this;
    this.perRow.set(scales);
    const tasks = await this.run('sumChosenTask', rows, [this.perRow, sums], Number(squared));
    for (let start = 0; start < tasks * matrix.stride; start += matrix.stride)
      for (let column = 0; column < matrix.columns; column++) out[column] += sums[start + column];
  }

  private async run(kernel: string, rows: Uint32Array, arrays: Float32Array[], ...flags: number[]) {
    const { workspace, chosen, matrix } = this;
    const tasks = Math.ceil(rows.length / rowsPerTask);
    chosen.set(rows);
    await workspace.pool.run({
      kernel,
      tasks,
      // Each value is used once, so the wait for memory outweighs its one multiplication.
      work: 8 * rows.length * matrix.stride,
      parameters: [
        ...[rowsPerTask, rows.length, workspace.addressOf(chosen), workspace.addressOf(matrix.data)],
        ...[4 * matrix.stride, ...arrays.map((array) => workspace.addressOf(array)), ...flags],
      ],
    });
    return tasks;
  }
}
