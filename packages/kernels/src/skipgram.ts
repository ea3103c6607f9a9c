import type { Kernels } from './kernels.js';
import { columnsOf, rowsOf, type Matrix } from './matrix.js';
import { mostThreads } from './pool.js';
import type { Workspace } from './workspace.js';

/** Words that share their negatives, and are scored as one small matrix product. */
export const wordsPerTile = 4;
/** Words that one task scores. */
export const wordsPerSlice = 8 * wordsPerTile;

// As in assembly/skipgram-layout.ts, which describes the memory.
const sliceHeaderBytes = 320;
const cellBytes = 48;
const updateBytes = 32;

export interface NegativeSampling {
  negatives: number;
  /** An alias table: for each concept a 32-bit threshold, then the concept to take at or above it. */
  noise: Uint32Array;
}

export interface HierarchicalSoftmax {
  /** Concept `c`'s path lies at `pathStarts[c]` up to `pathStarts[c + 1]`. */
  pathStarts: Uint32Array;
  /** From the root down: twice the inner node, plus the branch taken there. */
  pathSteps: Uint32Array;
}

export interface SkipgramShape {
  concepts: number;
  dimensions: number;
  objective: NegativeSampling | HierarchicalSoftmax;
  /** The furthest that any word reaches. */
  window: number;
  /** Slices that are scored on the same vectors before any is updated. Results depend on it. */
  slicesPerBatch: number;
  /** The most words in one call of `train`. */
  mostWords: number;
}

/** Words to learn from, and the learning rate at their start and end. */
export interface Passage {
  /** Two numbers a word: its concept, then `before + (after << 16)`, the neighbours that it must predict. */
  words: Uint32Array;
  rates: [first: number, last: number];
  /** Fixes the negatives. */
  seed: number;
}

/** Skip-gram vectors in a workspace of their own, and the batched descent that trains them. */
export class SkipgramModel {
  readonly inputs: Matrix;
  /** A row for each concept as a context, or for each inner node of the tree. */
  readonly outputs: Matrix;
  private readonly workspace: Workspace;
  private readonly words: Uint32Array;
  private readonly slices: Float64Array;
  private readonly header: Uint32Array;

  constructor(
    kernels: Kernels,
    private readonly shape: SkipgramShape,
  ) {
    const { concepts, dimensions, objective, slicesPerBatch, mostWords } = shape;
    const layout = layoutOf(shape);
    // Sized for any number of threads, so that what fits does not depend on them.
    const advice = 'Lower `dimensions` or `window`, or keep fewer concepts.';
    const workspace = (this.workspace = kernels.workspace(skipgramBytes(shape, mostThreads), advice));
    const rows = columnsOf(workspace.matrix(2 * concepts, layout.rowBytes / 4), 0, dimensions);
    this.inputs = rowsOf(rows, 0, concepts);
    this.outputs = rowsOf(rows, concepts, 2 * concepts);
    this.words = workspace.uint32(2 * (mostWords + wordsPerTile));
    this.slices = workspace.float64((slicesPerBatch * layout.sliceBytes) / 8);
    const at = (array: ArrayBufferView) => workspace.addressOf(array);
    const copied = (values: Uint32Array) => at(workspace.uint32(values));
    this.header = workspace.uint32([
      ...[concepts, layout.vectorBytes, layout.rowBytes, at(this.inputs.data), at(this.outputs.data)],
      ...('noise' in objective
        ? [objective.negatives, copied(objective.noise), 0, 0]
        : [0, 0, copied(objective.pathStarts), copied(objective.pathSteps)]),
      ...[at(this.words), at(this.slices), slicesPerBatch, layout.sliceBytes, layout.vectorsOffset],
      at(workspace.uint32((kernels.threads * layout.deskBytes) / 4)),
      ...[layout.deskBytes, layout.unsortedOffset, kernels.threads],
    ]);
  }

  /** Takes a copy of the words at once, so the caller can prepare the next while these train. */
  async train({ words, rates, seed }: Passage): Promise<{ loss: number; pairs: number }> {
    const { slicesPerBatch } = this.shape;
    const { pool } = this.workspace;
    const tiles = Math.ceil(words.length / 2 / wordsPerTile);
    const model = this.workspace.addressOf(this.header);
    this.words.set(words);
    this.words.fill(0, words.length, 2 * tiles * wordsPerTile);
    await pool.repeat(
      [
        {
          kernel: 'scoreTask',
          tasks: slicesPerBatch,
          parameters: [model, tiles, seed, rates[0], (rates[1] - rates[0]) / tiles],
        },
        { kernel: 'updateTask', tasks: pool.threads, parameters: [model, 2] },
      ],
      Math.ceil(words.length / 2 / wordsPerSlice / slicesPerBatch),
    );
    const totals = { loss: 0, pairs: 0 };
    for (let at = 0; at < this.slices.length; at += this.slices.length / slicesPerBatch) {
      totals.loss += this.slices[at];
      totals.pairs += this.slices[at + 1];
      this.slices.fill(0, at, at + 2);
    }
    return totals;
  }

  close(): Promise<void> {
    return this.workspace.close();
  }
}

/** The most memory that a model of this shape uses. */
export function skipgramBytes(shape: SkipgramShape, threads: number): number {
  const { rowBytes, sliceBytes, deskBytes } = layoutOf(shape);
  const { concepts, objective, slicesPerBatch, mostWords } = shape;
  const tables = 'noise' in objective ? objective.noise.length : concepts + objective.pathSteps.length;
  return (
    2 * concepts * rowBytes + slicesPerBatch * sliceBytes + threads * deskBytes + 4 * tables + 8 * mostWords
  );
}

function layoutOf(shape: SkipgramShape) {
  const roundUp = (bytes: number, unit: number) => Math.ceil(bytes / unit) * unit;
  const tilesPerSlice = wordsPerSlice / wordsPerTile;
  const vectorBytes = roundUp(4 * shape.dimensions, 32);
  const cells = mostCells(shape) + 1;
  const updatesBytes = roundUp(tilesPerSlice * (cells + wordsPerTile) * updateBytes, 64);
  const vectorsOffset = sliceHeaderBytes + updatesBytes;
  const unsortedOffset = roundUp(cells * cellBytes, 64);
  return {
    vectorBytes,
    // Whole cache lines, so that two owners never write to the same one.
    rowBytes: roundUp(vectorBytes + 4, 64),
    vectorsOffset,
    sliceBytes: vectorsOffset + 2 * wordsPerSlice * vectorBytes,
    unsortedOffset,
    deskBytes: unsortedOffset + updatesBytes,
  };
}

/** The most output rows that one tile can involve. */
function mostCells({ concepts, objective, window }: SkipgramShape): number {
  const contexts = wordsPerTile + 2 * window;
  if ('noise' in objective) return contexts + objective.negatives;
  const { pathStarts } = objective;
  const depth = pathStarts.subarray(1).reduce((deepest, end, i) => Math.max(deepest, end - pathStarts[i]), 0);
  return Math.min(concepts, contexts * depth);
}
