import { Arena } from './arena.js';
import type { Job } from './job.js';
import type { Matrix, SparseMatrix } from './matrix.js';
import { Pool } from './pool.js';
import { taskSize } from './task-size.js';
import { searchTopK, type TopK } from './top-k.js';

export interface ProductOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Adds to `out` instead of replacing it. */
  accumulate?: boolean;
  /** Multiplies the product. */
  scale?: number;
}

/**
 * A stage's memory and the kernels that work on it. Operands must have been allocated here, and a result must
 * not overlap them. Results do not depend on the number of threads.
 */
export class Workspace extends Arena {
  /** For the kernels of this package that keep state of their own. */
  readonly pool: Pool;

  constructor(
    bytes: number,
    private readonly host: { threads: number; signal?: AbortSignal; advice?: string; onClose(): void },
  ) {
    super(bytes, host.advice);
    this.pool = new Pool(this.memory, host.threads, host.signal);
  }

  /** `out = A · B`. A small product runs on the calling thread. */
  async multiply(out: Matrix, a: Matrix, b: Matrix, options: ProductOptions = {}): Promise<void> {
    await this.pool.run(this.product(out, a, b, options, this.pool.threads));
  }

  /** The same bytes as `multiply`, all on the calling thread. */
  multiplySync(out: Matrix, a: Matrix, b: Matrix, options: ProductOptions = {}): void {
    this.pool.runHere(this.product(out, a, b, options, 1));
  }

  /**
   * `out = A · Bᵀ` to about four decimal places, in half the time, for rows that are no longer than 1. The other
   * threads start at once, and this one joins them when it is idle.
   */
  async roughCosines(out: Matrix, a: Matrix, b: Matrix): Promise<void> {
    checkShapes([out.rows, out.columns], shapeOf(a, false), shapeOf(b, true));
    const tasks = Math.ceil(a.rows / 256) * Math.ceil(b.rows / 256);
    const parameters = [
      a.columns,
      ...this.locate(out),
      ...[a, b].flatMap((own) => [...this.locate(own), own.rows]),
    ];
    await this.pool.start([{ kernel: 'roughCosinesTask', tasks, parameters }], a.rows * b.rows * a.columns);
  }

  /**
   * Lists, in ascending order, where the `k` largest of the first `count` cosines lie, and says how many it listed:
   * only positive ones are. Those within 0.0001 of the last may tie with it. It runs on the calling thread.
   */
  selectLargest(positions: Uint32Array, cosines: Float32Array, count: number, k: number): number {
    return this.pool.exports.selectLargest(
      this.addressOf(positions),
      this.addressOf(cosines),
      count,
      Math.min(k, count, positions.length),
    );
  }

  /** Moves the points of a map, on one thread at a time. assembly/layout.ts describes the arrays. */
  layOut(
    points: Float32Array,
    starts: Uint32Array,
    links: Uint32Array,
    others: Uint32Array,
    epochs: number,
  ): Promise<void> {
    const [at, ...more] = [points, starts, links, others].map((array) => this.addressOf(array));
    return this.pool.start(
      [{ kernel: 'layoutTask', tasks: 1, parameters: [epochs, at, starts.length - 1, ...more] }],
      2 * links.length * epochs,
      epochs,
    );
  }

  /** `out = sparse · dense`. Every column of `sparse` must be a row of `dense`. */
  async multiplySparse(
    out: Matrix,
    sparse: SparseMatrix,
    dense: Matrix,
    { accumulate = false } = {},
  ): Promise<void> {
    const { rowStarts, columns, values } = sparse;
    const rows = rowStarts.length - 1;
    checkShapes([out.rows, out.columns], [rows, dense.rows], [dense.rows, dense.columns]);
    const work = (rowStarts[rows] - rowStarts[0] + rows) * out.columns;
    const tasksAt = (height: number) => Math.ceil(rows / height) * Math.ceil(out.columns / 32);
    const height = taskSize(2048, tasksAt, work, this.pool.threads);
    await this.pool.run({
      kernel: 'multiplySparseTask',
      tasks: tasksAt(height),
      work,
      parameters: [
        ...[height, rows, out.columns, dense.rows, Number(accumulate)],
        ...this.locate(out),
        ...[rowStarts, columns, values].map((array) => this.addressOf(array)),
        ...this.locate(dense),
      ],
    });
  }

  /**
   * For each row of `queries`, the `k` rows of `candidates` with the largest dot product, ties to the lower
   * index. Values must be finite. Borrows `8 · k` bytes a query from the workspace, so await it before
   * allocating more; the results are ordinary arrays. Giving one matrix as both halves the work.
   */
  async topK(queries: Matrix, candidates: Matrix, wanted: number): Promise<TopK> {
    if (queries.columns !== candidates.columns) {
      throw new RangeError(`Queries have ${queries.columns} columns and candidates ${candidates.columns}.`);
    }
    return searchTopK(this, queries, candidates, Math.min(wanted, candidates.rows));
  }

  /**
   * As `topK` of rows among themselves, with a list for each row and each group in turn. The groups are runs of rows,
   * of these sizes. The places that a small group cannot fill have an index of 2³² − 1.
   */
  topKInGroups(rows: Matrix, sizes: readonly number[], k: number): Promise<TopK> {
    return searchTopK(this, rows, rows, k, sizes);
  }

  /**
   * Sets `found[i * b.rows + j]` to 1 if a column that `wanted` lists for row `i` is among the `places`
   * largest of `a[i] + b[j]`, and otherwise to 0. A tie for the last place counts against it.
   */
  async rankSums(
    found: Uint32Array,
    a: Matrix,
    b: Matrix,
    wanted: Omit<SparseMatrix, 'values'>,
    places: number,
  ): Promise<void> {
    if (a.columns !== b.columns || found.length < a.rows * b.rows || wanted.rowStarts.length <= a.rows) {
      throw new RangeError('The rows to add, their wanted columns and the result do not fit together.');
    }
    const rowsPerTask = 8;
    await this.pool.run({
      kernel: 'rankedSumsTask',
      tasks: Math.ceil(b.rows / rowsPerTask),
      work: a.rows * b.rows * a.columns,
      parameters: [
        ...[rowsPerTask, Math.min(places, a.columns), a.columns],
        ...[found, wanted.rowStarts, wanted.columns].map((array) => this.addressOf(array)),
        ...[a, b].flatMap((matrix) => [...this.locate(matrix), matrix.rows]),
      ],
    });
  }

  /** In place and on the calling thread, as are `log`, `sigmoid` and `tanh`. */
  exp(values: Float32Array): void {
    this.applyToEach('expEach', values);
  }

  log(values: Float32Array): void {
    this.applyToEach('logEach', values);
  }

  sigmoid(values: Float32Array): void {
    this.applyToEach('sigmoidEach', values);
  }

  tanh(values: Float32Array): void {
    this.applyToEach('tanhEach', values);
  }

  /** Stops its jobs. The memory goes with the last array in it, so copy out whatever is to be kept. */
  close(): Promise<void> {
    this.host.onClose();
    this.pool.close(this.usedBytes);
    return Promise.resolve();
  }

  private applyToEach(kernel: string, values: Float32Array): void {
    const start = this.addressOf(values);
    const end = start + values.byteLength;
    // In pieces, because V8 optimises a kernel only between calls.
    for (let at = start; at < end; at += 1 << 16)
      this.pool.exports[kernel](at, Math.min(end, at + (1 << 16)));
  }

  private locate({ data, stride }: Matrix): [address: number, strideInBytes: number] {
    return [this.addressOf(data), stride * 4];
  }

  private product(out: Matrix, a: Matrix, b: Matrix, options: ProductOptions, threads: number): Job {
    const { transposeA = false, transposeB = false, accumulate = false, scale = 1 } = options;
    const { rows, columns } = out;
    const depth = transposeA ? a.rows : a.columns;
    checkShapes([rows, columns], shapeOf(a, transposeA), shapeOf(b, transposeB));
    const work = rows * columns * depth;
    const tasksAt = (side: number) => Math.ceil(rows / side) * Math.ceil(columns / side);
    const side = taskSize(256, tasksAt, work, work < 1 << 22 ? 1 : threads);
    // prettier-ignore
    const parameters = [
      side, rows, columns, depth, scale, Number(accumulate),
      this.addressOf(out.data), out.stride * 4,
      this.addressOf(a.data), transposeA ? 4 : a.stride * 4, transposeA ? a.stride * 4 : 4,
      this.addressOf(b.data), transposeB ? b.stride * 4 : 4, transposeB ? 4 : b.stride * 4,
    ];
    return { kernel: 'multiplyTask', tasks: tasksAt(side), work, parameters };
  }
}

type Shape = [rows: number, columns: number];

function shapeOf({ rows, columns }: Matrix, transposed: boolean): Shape {
  return transposed ? [columns, rows] : [rows, columns];
}

function checkShapes(out: Shape, a: Shape, b: Shape): void {
  if (a[1] !== b[0] || out[0] !== a[0] || out[1] !== b[1]) {
    throw new RangeError(`Cannot multiply ${a.join(' × ')} by ${b.join(' × ')} to give ${out.join(' × ')}.`);
  }
}
