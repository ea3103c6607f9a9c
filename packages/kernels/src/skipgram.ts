import type { Kernels } from './kernels.js';
import { mostThreads } from './binary.js';
import {
  batchStep,
  layoutOf,
  masterHeaderBytes,
  skipgramBytes,
  wordsPerTile,
  type SkipgramShape,
} from './skipgram-layout.js';
import type { Workspace } from './workspace.js';

/** Words to learn from, and the learning rate at their start and end. */
export interface Chunk {
  /** Two numbers a word: its concept, then `before + (after << 16)`, the neighbours that it must predict. */
  words: Uint32Array;
  rates: [first: number, last: number];
  /** Fixes the negatives. */
  seed: number;
}

/** The outputs are a row for each concept as a context, or for each inner node of the tree. */
type Table = 'inputs' | 'outputs';

/** Skip-gram vectors, all zero at first, in a workspace of their own, and the batched descent that trains them. */
export class SkipgramModel {
  static readonly wordsPerTile = wordsPerTile;
  static readonly batchStep = batchStep;
  static readonly bytes = skipgramBytes;

  private readonly workspace: Workspace;
  private readonly layout: ReturnType<typeof layoutOf>;
  private readonly rows: Uint32Array;
  private readonly masters: Float32Array;
  private readonly words: Uint32Array;
  private readonly slices: Float64Array;
  private readonly header: Uint32Array;
  private readonly claims: Uint32Array;
  private readonly owners: number;

  constructor(
    kernels: Kernels,
    readonly shape: SkipgramShape,
  ) {
    const { concepts, objective, wordsPerBatch, mostWords } = shape;
    const layout = (this.layout = layoutOf(shape));
    const { vectorBytes, rowStride, tilesPerSlice, slicesPerBatch } = layout;
    // Sized for any number of threads, so that what fits does not depend on them.
    const advice = 'Lower `dimensions`, `window` or `negatives`, or keep fewer concepts.';
    const workspace = (this.workspace = kernels.workspace(skipgramBytes(shape, mostThreads), advice));
    this.owners = Math.min(kernels.threads, wordsPerBatch / batchStep);
    const rows = (this.rows = workspace.uint32((2 * concepts * rowStride) / 4));
    this.masters = workspace.float32(2 * rows.length);
    this.words = workspace.uint32(2 * (mostWords + wordsPerTile));
    this.slices = workspace.float64((slicesPerBatch * layout.sliceBytes) / 8);
    this.claims = workspace.uint32(16 * this.owners);
    const at = (array: ArrayBufferView) => workspace.addressOf(array);
    const copied = (values: Uint32Array) => at(workspace.uint32(values));
    this.header = workspace.uint32([
      ...[concepts, vectorBytes, rowStride, at(rows), at(rows) + concepts * rowStride],
      ...('noise' in objective
        ? [objective.negatives, objective.pairsPerSet, copied(objective.noise), 0, 0]
        : [0, 0, 0, copied(objective.pathStarts), copied(objective.pathSteps)]),
      ...[
        at(this.words),
        at(this.slices),
        tilesPerSlice,
        slicesPerBatch,
        layout.sliceBytes,
        layout.vectorsOffset,
      ],
      at(workspace.uint32((kernels.threads * layout.threadBytes) / 4)),
      ...[layout.threadBytes, layout.unsortedOffset, this.owners, at(this.claims)],
      at(this.masters) - 2 * at(rows),
      ...new Uint32Array(Float32Array.of(shape.tolerance).buffer),
    ]);
  }

  /** A copy of the table's vectors, one after another. */
  read(table: Table): Float32Array {
    const { concepts, dimensions } = this.shape;
    const values = new Float32Array(concepts * dimensions);
    for (let row = 0; row < concepts; row++) values.set(this.vectorAt(table, row), row * dimensions);
    return values;
  }

  write(table: Table, values: Float32Array): void {
    const { concepts, dimensions } = this.shape;
    for (let row = 0; row < concepts; row++) {
      this.vectorAt(table, row).set(values.subarray(row * dimensions, (row + 1) * dimensions));
    }
    this.settle();
  }

  /** Renews every row's integers, so that training goes on as it would in a model given these vectors by `write`. */
  settle(): void {
    const { rows, header, layout, workspace } = this;
    for (let at = 0; at < rows.byteLength; at += layout.rowStride) {
      workspace.pool.exports.roundRow(header.byteOffset, rows.byteOffset + at);
    }
  }

  /** Takes a copy of the words at once, so the caller can prepare the next while these train. */
  async train({ words, rates, seed }: Chunk): Promise<{ loss: number; pairs: number }> {
    const { wordsPerBatch, mostLoad } = this.shape;
    const { slicesPerBatch } = this.layout;
    const { pool } = this.workspace;
    const tiles = Math.ceil(words.length / 2 / wordsPerTile);
    const model = this.workspace.addressOf(this.header);
    this.claims.fill(0);
    this.words.set(words);
    this.words.fill(0, words.length, 2 * tiles * wordsPerTile);
    const rateStep = (rates[1] - rates[0]) / tiles;
    await pool.repeat(
      [
        { kernel: 'scoreTask', tasks: slicesPerBatch, parameters: [model, tiles, seed, rates[0], rateStep] },
        { kernel: 'updateTask', tasks: this.owners, parameters: [model, mostLoad] },
      ],
      Math.ceil(words.length / 2 / wordsPerBatch),
    );
    const totals = { loss: 0, pairs: 0 };
    for (let at = 0; at < this.slices.length; at += this.layout.sliceBytes / 8) {
      totals.loss += this.slices[at];
      totals.pairs += this.slices[at + 1];
      this.slices.fill(0, at, at + 2);
    }
    return totals;
  }

  close(): Promise<void> {
    return this.workspace.close();
  }

  private vectorAt(table: Table, row: number): Float32Array {
    const place = table === 'inputs' ? row : this.shape.concepts + row;
    const start = (2 * place * this.layout.rowStride + masterHeaderBytes) / 4;
    return this.masters.subarray(start, start + this.shape.dimensions);
  }
}
