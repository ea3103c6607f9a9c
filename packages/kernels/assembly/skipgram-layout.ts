// The memory of skip-gram training, which src/skipgram-layout.ts sizes.
//
// A row is a unit, then its values as 16-bit integers, padded with zeros to a multiple of eight. Every thread's
//   products read these. Its master is a Master, then the same values as `vectorBytes` of floats, to which only the
//   owner adds. So an update leaves the other cores' copies of the row valid, until the row is rounded anew.
// A word is its concept, then how far its context reaches back and ahead, 16 bits each.
// A tile is four words in a row. They are the inputs, one to each lane of a vector.
// A slice is the tiles of one scoring task. It leaves a Slice header, its Updates sorted by owner, and for
//   each tile a copy of the rounded inputs, followed by their four gradients as floats.

export const SLICE_HEADER_BYTES: u32 = 320;
export const ROW_BYTES: u32 = 16;
export const MASTER_BYTES: u32 = 32;
export const CELL_BYTES: u32 = 48;
export const UPDATE_BYTES: u32 = 32;

@unmanaged
export class Model {
  concepts: u32;
  vectorBytes: u32;
  rowStride: u32;
  /** The first row of each table. */
  inputs: usize;
  outputs: usize;
  /** Zero for hierarchical softmax. */
  negatives: u32;
  /** About how many pairs share one set of negatives. */
  pairsPerSet: u32;
  /** An alias table: for each concept a threshold, then the concept to take at or above it. */
  noise: usize;
  /** Where each concept's path starts in `pathSteps`. */
  pathStarts: usize;
  /** From the root down: twice the inner node, plus the branch taken there. */
  pathSteps: usize;
  words: usize;
  slices: usize;
  tilesPerSlice: u32;
  slicesPerBatch: u32;
  sliceBytes: u32;
  /** Where a slice's copies and gradients start, from the start of the slice. */
  vectorsOffset: u32;
  /** Each thread's Cells, then its Updates before they are sorted. */
  threadBuffers: usize;
  threadBytes: u32;
  unsortedOffset: u32;
  owners: u32;
  /** For each owner, a cache line that holds the last batch for which a thread took its part, plus one. */
  claims: usize;
  /** Added to twice a row's address, this gives its master's. */
  masterShift: usize;
  /** The load that a row may take between roundings, for each unit of its squared length up to 4. */
  tolerance: f32;
}

@unmanaged
export class Master {
  /** The load that it may still take before its row is rounded anew. */
  slack: f32;
  /** The summed load of this batch's updates, and how many are still to be applied. */
  load: f32;
  pending: u32;
}

/** An output row against a tile: in each lane, how many of that input's predictions use it, and how. */
@unmanaged
export class Cell {
  /** Those whose right answer is yes. Scoring replaces it with the row's weight in each input's gradient. */
  yes: v128;
  all: v128;
  row: usize;
  /** The cells below this one in the tree, or zero. */
  left: usize;
  right: usize;
}

/** An output row is to gain `weights` times the rounded inputs at `vectors`; an input row, the gradient there. */
@unmanaged
export class Update {
  /** Floats at first, and packed as they are sorted. */
  weights: v128;
  row: usize;
  vectors: usize;
  /** How far, added up, the steps that it stands for would move their own scores. */
  load: f32;
  owner: u32;
}

/** Followed by where each owner's updates start, and where the last owner's end. */
@unmanaged
export class Slice {
  loss: f64;
  pairs: f64;
}

/** Scratch memories lie a megabyte apart, so the address tells which thread this is. */
export function threadAt(scratch: usize): u32 {
  return u32(scratch >> 20);
}

export function masterOf(model: Model, row: usize): usize {
  return 2 * row + model.masterShift;
}

export function sliceAt(model: Model, index: u32): usize {
  return model.slices + index * model.sliceBytes;
}

export function boundsOf(slice: usize, owner: u32): usize {
  return slice + offsetof<Slice>() + owner * 4;
}

/**
 * Reads a word from each of the first cache lines of a vector. WebAssembly cannot prefetch, but in a loop of little
 * else the processor waits for many lines at once. It foresees the rest of a long vector by itself. Store the
 * result, or the loop may be optimised away.
 */
export function fetchLines(at: usize, bytes: u32): u32 {
  let sum: u32 = 0;
  const last = at + min<u32>(bytes, 448);
  do sum += load<u32>(at);
  while ((at += 64) < last);
  return sum;
}
