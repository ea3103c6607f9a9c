// The arithmetic of skip-gram, on 16-bit integers: one instruction multiplies eight of them, and only four floats.
// Vectors are scaled to a length of FULL, and weights to a sum of FULL, so that no sum can overflow 32 bits.
// `bytes` is always the size of a vector of floats. Loops test at the end, or V8 moves their set-up inside them.

import { addDots, addTimes, FULL, rounded, total } from './lanes';
import {
  Cell,
  CELL_BYTES,
  Master,
  MASTER_BYTES,
  masterOf,
  Model,
  ROW_BYTES,
  UPDATE_BYTES,
} from './skipgram-layout';

function unitOf(size: v128): v128 {
  return f32x4.pmax(f32x4.mul(size, f32x4.splat(1 / FULL)), f32x4.splat(1e-30));
}

function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/** The sums of the lanes of four vectors of integers, as one vector of floats. */
function sumsOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return f32x4.convert_i32x4_s(i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3)));
}

/** Brings a row up to date with its master. */
export function roundRow(model: Model, row: usize): void {
  const master = masterOf(model, row);
  const floats = master + MASTER_BYTES;
  const end = floats + model.vectorBytes;
  let even = f32x4.splat(0), odd = even; // prettier-ignore
  let at = floats;
  do {
    even = addTimes(even, v128.load(at), v128.load(at));
    odd = addTimes(odd, v128.load(at, 16), v128.load(at, 16));
  } while ((at += 32) < end);
  const squares = total(f32x4.add(even, odd));
  changetype<Master>(master).slack = model.tolerance * min<f32>(f32x4.extract_lane(squares, 0), 4);
  const unit = unitOf(f32x4.pmax(f32x4.sqrt(squares), f32x4.splat(1e-10)));
  v128.store32_lane(row, unit, 0);
  const scale = f32x4.div(f32x4.splat(1), unit);
  let to = row + ROW_BYTES;
  at = floats;
  do {
    v128.store(to, i16x8.narrow_i32x4_s(rounded(v128.load(at), scale), rounded(v128.load(at, 16), scale)));
    to += 16;
  } while ((at += 32) < end);
}

/** Copies four rows' integers, interleaved eight at a time, and gives their units. */
export function copyInputs(inputs: usize, a: usize, b: usize, c: usize, d: usize, bytes: u32): v128 {
  for (let at = ROW_BYTES; at < ROW_BYTES + bytes / 2; at += 16, inputs += 64) {
    v128.store(inputs, v128.load(a + at));
    v128.store(inputs, v128.load(b + at), 16);
    v128.store(inputs, v128.load(c + at), 32);
    v128.store(inputs, v128.load(d + at), 48);
  }
  return f32x4(load<f32>(a), load<f32>(b), load<f32>(c), load<f32>(d));
}

/** Writes the inputs' dot products with each cell's row, an update's length apart. Two cells share each load. */
// prettier-ignore
export function scoreCells(scores: usize, inputs: usize, cell: usize, end: usize, bytes: u32): void {
  const inputsEnd = inputs + 2 * bytes;
  do {
    let a0 = i32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    let one = changetype<Cell>(cell).row, other = changetype<Cell>(cell + CELL_BYTES).row;
    let at = inputs;
    do {
      const a = v128.load(one, ROW_BYTES), b = v128.load(other, ROW_BYTES);
      let input = v128.load(at);
      a0 = addDots(a0, a, input); b0 = addDots(b0, b, input);
      input = v128.load(at, 16);
      a1 = addDots(a1, a, input); b1 = addDots(b1, b, input);
      input = v128.load(at, 32);
      a2 = addDots(a2, a, input); b2 = addDots(b2, b, input);
      input = v128.load(at, 48);
      a3 = addDots(a3, a, input); b3 = addDots(b3, b, input);
      one += 16;
      other += 16;
    } while ((at += 64) < inputsEnd);
    v128.store(scores, sumsOfFour(a0, a1, a2, a3));
    v128.store(scores, sumsOfFour(b0, b1, b2, b3), UPDATE_BYTES);
    scores += 2 * UPDATE_BYTES;
  } while ((cell += 2 * CELL_BYTES) < end);
}

/**
 * Rounds the cells' weights, whose sizes add up to `sizes` in each lane. Each two cells' weights are left
 * zipped in the first. Gives their units.
 */
export function roundWeights(first: usize, end: usize, sizes: v128): v128 {
  const units = unitOf(sizes);
  const scales = f32x4.div(f32x4.splat(1), units);
  let cell = first;
  do {
    const low = v128.and(rounded(v128.load(cell), scales), i32x4.splat(0xffff));
    v128.store(cell, v128.or(low, i32x4.shl(rounded(v128.load(cell, CELL_BYTES), scales), 16)));
  } while ((cell += 2 * CELL_BYTES) < end);
  return units;
}

function storeFloats(to: usize, low: v128, high: v128, unit: v128): void {
  v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(low), unit));
  v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(high), unit), 16);
}

/** Writes four vectors, one after another: for each input, the weighted sum of the cells' rows. */
// prettier-ignore
export function sumInputGradients(gradients: usize, first: usize, end: usize, units: usize, bytes: u32): void {
  for (let at: u32 = 0; at < bytes / 2; at += 16, gradients += 32) {
    let a0 = i32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    let cell = first;
    do {
      const one = v128.load(changetype<Cell>(cell).row + at, ROW_BYTES);
      const other = v128.load(load<usize>(cell, CELL_BYTES + offsetof<Cell>('row')) + at, ROW_BYTES);
      const a = zipLow(one, other), b = zipHigh(one, other);
      // One load and four shuffles: V8 would hold four loads at once, and run out of registers.
      const all = v128.load(cell);
      let weights = v128.shuffle<i32>(all, all, 0, 0, 0, 0);
      a0 = addDots(a0, weights, a); b0 = addDots(b0, weights, b);
      weights = v128.shuffle<i32>(all, all, 1, 1, 1, 1);
      a1 = addDots(a1, weights, a); b1 = addDots(b1, weights, b);
      weights = v128.shuffle<i32>(all, all, 2, 2, 2, 2);
      a2 = addDots(a2, weights, a); b2 = addDots(b2, weights, b);
      weights = v128.shuffle<i32>(all, all, 3, 3, 3, 3);
      a3 = addDots(a3, weights, a); b3 = addDots(b3, weights, b);
    } while ((cell += 2 * CELL_BYTES) < end);
    storeFloats(gradients, a0, b0, v128.load32_splat(units));
    storeFloats(gradients + bytes, a1, b1, v128.load32_splat(units, 4));
    storeFloats(gradients + 2 * bytes, a2, b2, v128.load32_splat(units, 8));
    storeFloats(gradients + 3 * bytes, a3, b3, v128.load32_splat(units, 12));
  }
}

/** Zips the first input with the second and the third with the fourth, as `addInputs` needs them. */
export function zipInputs(inputs: usize, bytes: u32): void {
  for (const end = inputs + 2 * bytes; inputs < end; inputs += 32) {
    const one = v128.load(inputs);
    const other = v128.load(inputs, 16);
    v128.store(inputs, zipLow(one, other));
    v128.store(inputs, zipHigh(one, other), 16);
  }
}

/** Four weights as 16-bit integers in the first two lanes, and their unit in the last two. */
export function packWeights(weights: v128): v128 {
  const unit = unitOf(total(f32x4.abs(weights)));
  const whole = rounded(weights, f32x4.div(f32x4.splat(1), unit));
  return v128.shuffle<i64>(i16x8.narrow_i32x4_s(whole, whole), unit, 0, 2);
}

/** Adds to the floats at `at` `share` of the four inputs, each times its packed weight. */
export function addInputs(at: usize, inputs: usize, weights: v128, share: v128, bytes: u32): void {
  const firstTwo = v128.shuffle<i32>(weights, weights, 0, 0, 0, 0);
  const lastTwo = v128.shuffle<i32>(weights, weights, 1, 1, 1, 1);
  const unit = f32x4.mul(share, v128.shuffle<f32>(weights, weights, 2, 2, 2, 2));
  const end = at + bytes;
  do {
    const low = addDots(i32x4.dot_i16x8_s(firstTwo, v128.load(inputs)), lastTwo, v128.load(inputs, 32));
    const high = addDots(i32x4.dot_i16x8_s(firstTwo, v128.load(inputs, 16)), lastTwo, v128.load(inputs, 48));
    v128.store(at, addTimes(v128.load(at), f32x4.convert_i32x4_s(low), unit));
    v128.store(at, addTimes(v128.load(at, 16), f32x4.convert_i32x4_s(high), unit), 16);
    inputs += 64;
  } while ((at += 32) < end);
}

export function addVector(at: usize, vector: usize, weight: v128, bytes: u32): void {
  const end = at + bytes;
  do {
    v128.store(at, addTimes(v128.load(at), weight, v128.load(vector)));
    v128.store(at, addTimes(v128.load(at, 16), weight, v128.load(vector, 16)), 16);
    vector += 32;
  } while ((at += 32) < end);
}
