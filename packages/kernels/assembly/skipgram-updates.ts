// The second step of a batch: each row's one owner applies that row's updates in the order of the words.
// So no sum depends on which thread did what, or on how many owners there are.

import {
  boundsOf,
  fetchLines,
  Master,
  MASTER_BYTES,
  masterOf,
  Model,
  SLICE_HEADER_BYTES,
  sliceAt,
  threadAt,
  Update,
  UPDATE_BYTES,
} from './skipgram-layout';
import { addInputs, addVector, packWeights, roundRow } from './skipgram-products';

/** Updates whose rows are fetched together. */
const GROUP_BYTES: u32 = 12 * UPDATE_BYTES;

export function addUpdate(at: usize, row: usize, vectors: usize, weights: v128, size: f32): usize {
  const update = changetype<Update>(at);
  update.weights = weights;
  update.row = row;
  update.vectors = vectors;
  update.load = size;
  return at + UPDATE_BYTES;
}

/** A counting sort into the slice, which keeps each row's updates in order. */
export function sortByOwner(slice: usize, owners: u32, first: usize, end: usize, next: usize): void {
  for (let owner: u32 = 0; owner < owners; owner++) store<u32>(next + owner * 4, 0);
  for (let at = first; at < end; at += UPDATE_BYTES) {
    const update = changetype<Update>(at);
    update.owner = u32((u64(u32(update.row >> 6) * 0x9e3779b1) * owners) >> 32);
    const count = next + update.owner * 4;
    store<u32>(count, load<u32>(count) + UPDATE_BYTES);
  }
  let start = slice + SLICE_HEADER_BYTES;
  for (let owner: u32 = 0; owner < owners; owner++) {
    const bytes = load<u32>(next + owner * 4);
    store<usize>(next + owner * 4, start);
    store<usize>(boundsOf(slice, owner), start);
    start += bytes;
  }
  store<usize>(boundsOf(slice, owners), start);
  for (let at = first; at < end; at += UPDATE_BYTES) {
    const cursor = next + changetype<Update>(at).owner * 4;
    const to = load<usize>(cursor);
    store<usize>(cursor, to + UPDATE_BYTES);
    v128.store(to, packWeights(changetype<Update>(at).weights));
    v128.store(to, v128.load(at, 16), 16);
  }
}

/**
 * Applies one owner's updates. All were worked out from the same old vector, so on a common row they would
 * overshoot where steps taken one by one would have corrected each other. Past `mostLoad` they are scaled down.
 */
export function updateTask(task: u32, scratch: usize, model: Model, mostLoad: f32): void {
  const owner = claimOwner(model, task / model.owners, scratch);
  for (let index: u32 = 0; index < model.slicesPerBatch; index++) {
    const bounds = boundsOf(sliceAt(model, index), owner);
    sumLoads(model, load<usize>(bounds), load<usize>(bounds, 4));
  }
  for (let index: u32 = 0; index < model.slicesPerBatch; index++) {
    const bounds = boundsOf(sliceAt(model, index), owner);
    for (let at = load<usize>(bounds), end = load<usize>(bounds, 4); at < end; at += GROUP_BYTES) {
      applyUpdates(model, at, min(end, at + GROUP_BYTES), mostLoad, scratch);
    }
  }
}

/** A thread takes the same owner's part in each batch if it can, because those rows are then in its cache. */
function claimOwner(model: Model, batch: u32, scratch: usize): u32 {
  let owner = threadAt(scratch) % model.owners;
  while (atomic.xchg<u32>(model.claims + owner * 64, batch + 1) > batch) owner = (owner + 1) % model.owners;
  return owner;
}

function sumLoads(model: Model, at: usize, end: usize): void {
  for (; at < end; at += UPDATE_BYTES) {
    const update = changetype<Update>(at);
    const master = changetype<Master>(masterOf(model, update.row));
    master.load += update.load;
    master.pending++;
  }
}

export function applyUpdates(model: Model, at: usize, end: usize, mostLoad: f32, scratch: usize): void {
  const bytes = model.vectorBytes;
  let fetched: u32 = 0;
  // `sumLoads` has read each master's first line.
  for (let next = at; next < end; next += UPDATE_BYTES) {
    fetched += fetchLines(masterOf(model, changetype<Update>(next).row) + 64, bytes - MASTER_BYTES);
  }
  store<u32>(scratch, fetched);
  const most = f32x4.splat(mostLoad);
  do {
    const update = changetype<Update>(at);
    const master = changetype<Master>(masterOf(model, update.row));
    const floats = changetype<usize>(master) + MASTER_BYTES;
    const share = f32x4.div(most, f32x4.pmax(most, f32x4.splat(master.load)));
    if (update.row < model.outputs) addVector(floats, update.vectors, share, bytes);
    else addInputs(floats, update.vectors, update.weights, share, bytes);
    if (--master.pending == 0) {
      master.slack -= master.load;
      master.load = 0;
      if (master.slack <= 0) roundRow(model, update.row);
    }
  } while ((at += UPDATE_BYTES) < end);
}
