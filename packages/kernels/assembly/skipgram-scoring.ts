// The first step of a batch: reads the vectors, which nobody is changing, and lists updates to them.

import { addTimes, FULL, horner, ROUNDER, sumOfLanes } from './lanes';
import { addCell, addContexts, addNegatives } from './skipgram-cells';
import { Cell, CELL_BYTES, fetchLines, Model, Slice, sliceAt, threadAt } from './skipgram-layout';
import { copyInputs, roundWeights, scoreCells, sumInputGradients, zipInputs } from './skipgram-products';
import { addUpdate, sortByOwner } from './skipgram-updates';

/** Scores one slice. The learning rate changes by `rateStep` from each tile to the next. */
// prettier-ignore
export function scoreTask(
  task: u32, scratch: usize, model: Model, tiles: u32, seed: u32, firstRate: f64, rateStep: f64,
): void {
  const slice = sliceAt(model, task % model.slicesPerBatch);
  const cells = model.threadBuffers + threadAt(scratch) * model.threadBytes;
  const unsorted = cells + model.unsortedOffset;
  const sliceSeed = (u64(seed) << 32) | task;
  let end = unsorted;
  let inputs = slice + model.vectorsOffset;
  for (let tile = task * model.tilesPerSlice; tile < min(tiles, (task + 1) * model.tilesPerSlice); tile++) {
    const rate = f32(firstRate + tile * rateStep);
    end = scoreTile(model, changetype<Slice>(slice), tile, sliceSeed, rate, scratch, cells, inputs, end);
    inputs += 6 * model.vectorBytes;
  }
  sortByOwner(slice, model.owners, unsorted, end, scratch);
}

function inputRow(model: Model, words: usize, lane: u32): usize {
  return model.inputs + load<u32>(words + lane * 8) * model.rowStride;
}

/** Lists a tile's updates from `updates` on, and gives their end. */
// prettier-ignore
export function scoreTile(
  model: Model, slice: Slice, tile: u32, seed: u64, rate: f32,
  scratch: usize, cells: usize, inputs: usize, updates: usize,
): usize {
  const bytes = model.vectorBytes;
  const words = model.words + tile * 32;
  const reach = v128.shuffle<u32>(v128.load(words), v128.load(words, 16), 1, 3, 5, 7);
  if (!v128.any_true(reach)) return updates;
  const before = v128.and(reach, i32x4.splat(0xffff)), after = i32x4.shr_u(reach, 16);
  const pairs = f32x4.convert_i32x4_s(i32x4.add(before, after));
  let end = addContexts(model, cells, tile, before, after);
  if (model.negatives > 0) end = addNegatives(model, end, seed, u32(slice.pairs), pairs);
  // Cells go two at a time, so the last may need a partner.
  addCell(end, changetype<Cell>(cells).row, f32x4.splat(0), f32x4.splat(0));

  let fetched: u32 = 0;
  for (let lane: u32 = 0; lane < 4; lane++) fetched += fetchLines(inputRow(model, words, lane), model.rowStride);
  for (let at = cells; at < end; at += CELL_BYTES) fetched += fetchLines(changetype<Cell>(at).row, model.rowStride);
  store<u32>(scratch, fetched, 32);
  v128.store(scratch, copyInputs(
    inputs, inputRow(model, words, 0), inputRow(model, words, 1), inputRow(model, words, 2), inputRow(model, words, 3), bytes,
  ));
  // Each score waits in the place of the update that will be made from it.
  scoreCells(updates, inputs, cells, end, bytes);
  slice.pairs += sumOfLanes(pairs);
  updates = weighCells(slice, rate, scratch, cells, end, inputs, updates);
  zipInputs(inputs, bytes);

  const gradients = inputs + 2 * bytes;
  sumInputGradients(gradients, cells, end, scratch, bytes);
  for (let lane: u32 = 0; lane < 4; lane++) {
    if (load<u32>(words + lane * 8, 4) == 0) continue;
    const inputLoad = load<f32>(scratch + lane * 4, 16);
    updates = addUpdate(updates, inputRow(model, words, lane), gradients + lane * bytes, f32x4.splat(1), inputLoad);
  }
  return updates;
}

/**
 * Turns scores into the logistic loss's gradients: updates to the cells' rows, and those rows' weights in the
 * inputs' updates. `scratch` brings the inputs' units, and takes back the weights' units and the inputs' loads.
 */
// prettier-ignore
export function weighCells(
  slice: Slice, rate: f32, scratch: usize, cells: usize, end: usize, inputs: usize, updates: usize,
): usize {
  const zero = f32x4.splat(0), one = f32x4.splat(1), rates = f32x4.splat(rate);
  const inputUnits = v128.load(scratch), inputLeverage = leverage(inputUnits);
  let losses = zero, inputLoads = zero, sizes = zero;
  let at = cells;
  do {
    const cell = changetype<Cell>(at);
    const rowUnit = v128.load32_splat(cell.row);
    const score = f32x4.mul(f32x4.mul(v128.load(updates), inputUnits), rowUnit);
    const yes = cell.yes, no = f32x4.sub(cell.all, yes);
    const sigmoid = roughSigmoid(score);
    const up = f32x4.mul(f32x4.mul(yes, rates), f32x4.sub(one, sigmoid));
    const down = f32x4.mul(f32x4.mul(no, rates), sigmoid);
    const gradient = f32x4.sub(up, down), loads = f32x4.add(up, down);
    const lossOfNo = f32x4.add(f32x4.pmax(score, zero), lossAt(f32x4.pmin(sigmoid, f32x4.sub(one, sigmoid))));
    losses = addTimes(losses, cell.all, lossOfNo);
    losses = f32x4.sub(losses, f32x4.mul(yes, score));
    inputLoads = addTimes(inputLoads, loads, leverage(rowUnit));
    cell.yes = f32x4.mul(gradient, rowUnit);
    sizes = f32x4.add(sizes, f32x4.abs(cell.yes));
    updates = addUpdate(updates, cell.row, inputs, f32x4.mul(gradient, inputUnits), sumOfLanes(f32x4.mul(loads, inputLeverage)));
  } while ((at += CELL_BYTES) < end);
  slice.loss += sumOfLanes(losses);
  v128.store(scratch, roundWeights(cells, end, sizes));
  v128.store(scratch, inputLoads, 16);
  return updates;
}

/** Right to four places, from 2ˣ = 2ⁿ · 2ʳ and a cubic in r. The limits keep subnormal numbers, which are slow, away. */
function roughSigmoid(score: v128): v128 {
  const x = f32x4.pmin(
    f32x4.pmax(f32x4.mul(score, f32x4.splat(-Mathf.LOG2E)), f32x4.splat(-28)),
    f32x4.splat(28),
  );
  const shifted = f32x4.add(x, f32x4.splat(ROUNDER));
  const r = f32x4.sub(x, f32x4.sub(shifted, f32x4.splat(ROUNDER)));
  const power = horner(horner(horner(f32x4.splat(0.05459285), r, 0.24222054), r, 0.69336904), r, 1);
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), i32x4.add(power, i32x4.shl(shifted, 23))));
}

/** −ln(1 − doubt) to four places, for a doubt from 0 to ½. */
function lossAt(doubt: v128): v128 {
  return f32x4.mul(
    doubt,
    horner(horner(horner(f32x4.splat(0.8944708), doubt, -0.0247201), doubt, 0.5693124), doubt, 0.9960093),
  );
}

/**
 * A step of 1 along a vector moves their score by the vector's squared length. The quarter allows for the growth
 * of the short vectors that training starts from.
 */
function leverage(unit: v128): v128 {
  return horner(f32x4.mul(unit, unit), f32x4.splat(FULL * FULL), 0.25);
}
