// The memory of skip-gram training, which src/skipgram.ts allocates.
//
// A row is `vectorBytes` of values, a multiple of 32 padded with zeros, then the row's load in this batch.
// A word is its concept, then how far its context reaches back and ahead, 16 bits each.
// A tile is four words in a row. They are the inputs, one to each lane of a vector.
// A slice is the tiles of one scoring task. It leaves a Slice header, its Updates sorted by owner, and for
// each tile a copy of the inputs, interleaved 16 bytes at a time, followed by their four gradients.

export const TILES_PER_SLICE: u32 = 8;
export const SLICE_HEADER_BYTES: u32 = 320;
export const CELL_BYTES: u32 = 48;
export const UPDATE_BYTES: u32 = 32;

@unmanaged
export class Model {
  concepts: u32;
  vectorBytes: u32;
  rowBytes: u32;
  inputs: usize;
  outputs: usize;
  /** Zero for hierarchical softmax. */
  negatives: u32;
  /** An alias table: for each concept a threshold, then the concept to take at or above it. */
  noise: usize;
  /** Where each concept's path starts in `pathSteps`. */
  pathStarts: usize;
  /** From the root down: twice the inner node, plus the branch taken there. */
  pathSteps: usize;
  words: usize;
  slices: usize;
  slicesPerBatch: u32;
  sliceBytes: u32;
  /** Where a slice's copies and gradients start, from the start of the slice. */
  vectorsOffset: u32;
  /** Each thread's Cells, then its Updates before they are sorted. */
  desks: usize;
  deskBytes: u32;
  unsortedOffset: u32;
  owners: u32;
}

/** An output row against a tile: in each lane, how many of that input's predictions use it, and how. */
@unmanaged
export class Cell {
  /** Those whose right answer is yes. Scoring replaces it with the gradient. */
  yes: v128;
  all: v128;
  row: usize;
  /** The cells below this one in the tree, or zero. */
  left: usize;
  right: usize;
}

/** An output row is to gain `gradient` times a tile's inputs; an input row, the one vector at `vectors`. */
@unmanaged
export class Update {
  gradient: v128;
  row: usize;
  vectors: usize;
  /** The sum of the sizes of the steps that it stands for. */
  load: f32;
  owner: u32;
}

/** Followed by where each owner's updates start, and where the last owner's end. */
@unmanaged
export class Slice {
  loss: f64;
  pairs: f64;
}

export function sliceAt(model: Model, index: u32): usize {
  return model.slices + index * model.sliceBytes;
}

export function boundsOf(slice: usize, owner: u32): usize {
  return slice + offsetof<Slice>() + owner * 4;
}
