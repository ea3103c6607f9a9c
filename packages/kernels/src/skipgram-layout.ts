// The sizes of what assembly/skipgram-layout.ts describes.

/** Words that are scored together, as one small matrix product. */
export const wordsPerTile = 4;
/** A batch is a multiple of this many words. */
export const batchStep = 8 * wordsPerTile;

const sliceHeaderBytes = 320;
const rowHeaderBytes = 16;
export const masterHeaderBytes = 32;
const cellBytes = 48;
const updateBytes = 32;
const cacheLine = 64;

export interface NegativeSampling {
  negatives: number;
  /** About how many pairs share one set of negatives. */
  pairsPerSet: number;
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
  /** Words that are scored on the same vectors before any is updated. */
  wordsPerBatch: number;
  /** How far, added up, a row's steps in one batch may move their scores. Beyond it they are scaled down. */
  mostLoad: number;
  /** The load that a row takes before its integers are renewed, for each unit of its squared length up to 4. */
  tolerance: number;
  /** The most words in one call of `train`. */
  mostWords: number;
}

export function layoutOf(shape: SkipgramShape) {
  const roundUp = (bytes: number, unit: number) => Math.ceil(bytes / unit) * unit;
  const vectorBytes = roundUp(4 * shape.dimensions, 32);
  const cells = mostCells(shape) + 1;
  // A tile's paths are more work than its negatives, and less even, so threads share them in smaller slices.
  const wordsPerSlice =
    'noise' in shape.objective || shape.wordsPerBatch === batchStep ? batchStep : 2 * wordsPerTile;
  const tilesPerSlice = wordsPerSlice / wordsPerTile;
  const updatesBytes = roundUp(tilesPerSlice * (cells + wordsPerTile) * updateBytes, cacheLine);
  const vectorsOffset = sliceHeaderBytes + updatesBytes;
  const unsortedOffset = roundUp(cells * cellBytes, cacheLine);
  return {
    tilesPerSlice,
    slicesPerBatch: shape.wordsPerBatch / wordsPerSlice,
    vectorBytes,
    // Whole cache lines, so that two owners never write to the same one.
    rowStride: roundUp(vectorBytes / 2 + rowHeaderBytes, cacheLine),
    vectorsOffset,
    sliceBytes: vectorsOffset + 1.5 * wordsPerSlice * vectorBytes,
    unsortedOffset,
    threadBytes: unsortedOffset + updatesBytes,
  };
}

/** The most memory that a model of this shape uses. */
export function skipgramBytes(shape: SkipgramShape, threads: number): number {
  const { rowStride, slicesPerBatch, sliceBytes, threadBytes } = layoutOf(shape);
  const { concepts, objective, mostWords } = shape;
  const tables = 'noise' in objective ? objective.noise.length : concepts + objective.pathSteps.length;
  return (
    // Two tables of rows, and their masters, which are twice the size.
    6 * concepts * rowStride +
    slicesPerBatch * sliceBytes +
    threads * threadBytes +
    4 * tables +
    8 * mostWords
  );
}

/** The most output rows that one tile can involve. */
function mostCells({ concepts, objective, window }: SkipgramShape): number {
  const contexts = wordsPerTile + 2 * window;
  if ('noise' in objective) {
    return contexts + objective.negatives * Math.ceil((wordsPerTile * 2 * window) / objective.pairsPerSet);
  }
  const { pathStarts } = objective;
  const depth = pathStarts.subarray(1).reduce((deepest, end, i) => Math.max(deepest, end - pathStarts[i]), 0);
  return Math.min(concepts, contexts * depth);
}
