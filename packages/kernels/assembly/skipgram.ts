// A batch of skip-gram takes two steps. Scoring reads the vectors, which nobody is changing, and lists updates.
// Then each row's one owner applies that row's updates in the order of the words. So no sum depends on which
// thread did what, or on how many owners there are.

import { exp4 } from './elementary';
import { addTimes, horner, sumOfLanes } from './lanes';
import { addCell, addContexts, addNegatives } from './skipgram-cells';
import {
  boundsOf,
  Cell,
  CELL_BYTES,
  Model,
  Slice,
  SLICE_HEADER_BYTES,
  sliceAt,
  TILES_PER_SLICE,
  Update,
  UPDATE_BYTES,
} from './skipgram-layout';
import { addInputs, addVector, copyInputs, scoreTwo, sumInputGradients } from './skipgram-products';

function addUpdate(at: usize, model: Model, row: usize, vectors: usize, gradient: v128, size: f32): usize {
  const update = changetype<Update>(at);
  update.gradient = gradient;
  update.row = row;
  update.vectors = vectors;
  update.load = size;
  update.owner = u32((u64(u32(row >> 6) * 0x9e3779b1) * model.owners) >> 32);
  return at + UPDATE_BYTES;
}

function inputRow(model: Model, word: usize): usize {
  return model.inputs + load<u32>(word) * model.rowBytes;
}

/** Lists a tile's updates from `updates` on, and gives their end. */
// prettier-ignore
export function scoreTile(
  model: Model, slice: Slice, tile: u32, seed: u32, rate: f32, cells: usize, inputs: usize, updates: usize,
): usize {
  const bytes = model.vectorBytes;
  const words = model.words + tile * 32;
  const reach = v128.shuffle<u32>(v128.load(words), v128.load(words, 16), 1, 3, 5, 7);
  if (!v128.any_true(reach)) return updates;
  const before = v128.and(reach, i32x4.splat(0xffff));
  const after = i32x4.shr_u(reach, 16);
  const pairs = f32x4.convert_i32x4_s(i32x4.add(before, after));
  const end = addNegatives(model, addContexts(model, cells, tile, before, after), (u64(seed) << 32) | tile, pairs);
  // Cells are scored two at a time, so the last may need a partner.
  addCell(end, changetype<Cell>(cells).row, pairs, pairs);

  copyInputs(
    inputs, inputRow(model, words), inputRow(model, words + 8), inputRow(model, words + 16), inputRow(model, words + 24), bytes,
  );
  // Each score waits in the place of the update that will be made from it.
  for (let cell = cells, to = updates; cell < end; cell += 2 * CELL_BYTES, to += 2 * UPDATE_BYTES) {
    scoreTwo(to, inputs, changetype<Cell>(cell).row, changetype<Cell>(cell + CELL_BYTES).row, bytes);
  }

  const zero = f32x4.splat(0), one = f32x4.splat(1), rates = f32x4.splat(rate);
  let losses = zero, inputLoads = zero;
  for (let at = cells; at < end; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    const score = v128.load(updates);
    const yes = cell.yes, no = f32x4.sub(cell.all, yes);
    // The floor keeps subnormal numbers, which are slow, out of the gradients.
    const odds = exp4(f32x4.pmax(f32x4.neg(f32x4.abs(score)), f32x4.splat(-30)));
    const sigmoid = f32x4.div(v128.bitselect(one, odds, f32x4.gt(score, zero)), f32x4.add(one, odds));
    const up = f32x4.mul(f32x4.mul(yes, rates), f32x4.sub(one, sigmoid));
    const down = f32x4.mul(f32x4.mul(no, rates), sigmoid);
    const loads = f32x4.add(up, down);
    losses = addTimes(losses, cell.all, f32x4.add(f32x4.pmax(score, zero), logOnePlus(odds)));
    losses = f32x4.sub(losses, f32x4.mul(yes, score));
    inputLoads = f32x4.add(inputLoads, loads);
    cell.yes = f32x4.sub(up, down);
    updates = addUpdate(updates, model, cell.row, inputs, cell.yes, sumOfLanes(loads));
  }
  slice.loss += sumOfLanes(losses);
  slice.pairs += sumOfLanes(pairs);

  const gradients = inputs + 4 * bytes;
  sumInputGradients(gradients, cells, end, bytes);
  v128.store(cells, inputLoads);
  for (let lane: u32 = 0; lane < 4; lane++) {
    if (load<u32>(words + lane * 8, 4) == 0) continue;
    const row = inputRow(model, words + lane * 8);
    updates = addUpdate(updates, model, row, gradients + lane * bytes, one, load<f32>(cells + lane * 4));
  }
  return updates;
}

/** ln(1 + x) for x from 0 to 1, to five places, as 2 · artanh(x / (2 + x)). */
function logOnePlus(x: v128): v128 {
  const z = f32x4.div(x, f32x4.add(x, f32x4.splat(2)));
  const square = f32x4.mul(z, z);
  const series = horner(horner(horner(f32x4.splat(0.31), square, 2.0 / 5), square, 2.0 / 3), square, 2);
  return f32x4.mul(z, series);
}

/** A counting sort, which keeps each row's updates in order. */
export function sortByOwner(slice: usize, owners: u32, first: usize, end: usize, next: usize): void {
  for (let owner: u32 = 0; owner < owners; owner++) store<u32>(next + owner * 4, 0);
  for (let at = first; at < end; at += UPDATE_BYTES) {
    const count = next + changetype<Update>(at).owner * 4;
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
    v128.store(to, v128.load(at));
    v128.store(to, v128.load(at, 16), 16);
  }
}

/** Scores one slice. The learning rate changes by `rateStep` from each tile to the next. */
// prettier-ignore
export function scoreTask(
  task: u32, scratch: usize, model: Model, tiles: u32, seed: u32, firstRate: f64, rateStep: f64,
): void {
  const slice = sliceAt(model, task % model.slicesPerBatch);
  // Scratch memories lie a megabyte apart, so the address tells which thread this is.
  const cells = model.desks + (scratch >> 20) * model.deskBytes;
  const unsorted = cells + model.unsortedOffset;
  let end = unsorted;
  let inputs = slice + model.vectorsOffset;
  for (let tile = task * TILES_PER_SLICE; tile < min(tiles, (task + 1) * TILES_PER_SLICE); tile++) {
    end = scoreTile(model, changetype<Slice>(slice), tile, seed, f32(firstRate + tile * rateStep), cells, inputs, end);
    inputs += 8 * model.vectorBytes;
  }
  sortByOwner(slice, model.owners, unsorted, end, scratch);
}

/**
 * Applies one owner's updates. All were worked out from the same old vector, so on a common row they would
 * overshoot where steps taken one by one would have corrected each other. Past `mostLoad` they are scaled down.
 */
export function updateTask(task: u32, _scratch: usize, model: Model, mostLoad: f32): void {
  const owner = task % model.owners;
  const bytes = model.vectorBytes;
  for (let pass = 0; pass < 3; pass++) {
    for (let index: u32 = 0; index < model.slicesPerBatch; index++) {
      const bounds = boundsOf(sliceAt(model, index), owner);
      const first = load<usize>(bounds);
      const end = load<usize>(bounds, 4);
      if (pass == 0) sumLoads(first, end, bytes);
      else if (pass == 1) applyUpdates(first, end, bytes, model.outputs, mostLoad);
      else clearLoads(first, end, bytes);
    }
  }
}

function sumLoads(at: usize, end: usize, bytes: u32): void {
  for (; at < end; at += UPDATE_BYTES) {
    const update = changetype<Update>(at);
    store<f32>(update.row + bytes, load<f32>(update.row + bytes) + update.load);
  }
}

export function applyUpdates(at: usize, end: usize, bytes: u32, outputs: usize, mostLoad: f32): void {
  const most = f32x4.splat(mostLoad);
  for (; at < end; at += UPDATE_BYTES) {
    const update = changetype<Update>(at);
    const share = f32x4.div(most, f32x4.pmax(most, v128.load32_splat(update.row + bytes)));
    if (update.row < outputs) addVector(update.row, update.vectors, share, bytes);
    else addInputs(update.row, update.vectors, f32x4.mul(update.gradient, share), bytes);
  }
}

function clearLoads(at: usize, end: usize, bytes: u32): void {
  for (; at < end; at += UPDATE_BYTES) store<f32>(changetype<Update>(at).row + bytes, 0);
}
