// Dot products of rows rounded to 16-bit integers: one instruction multiplies eight of those, and only four floats.
// Rounded rows lie in panels of four, two dimensions at a time, so a vector holds two values of each of four rows.

import { addDots, addTimes, FULL, rounded, storeTransposed, sumOfLanes } from './lanes';

/** The most rows on either side of a block of products, and the most dimensions rounded at once. */
export const SIDE: u32 = 256;
const SLAB: u32 = 512;
const ROUNDED_BYTES: u32 = SIDE * SLAB * 2;
/** Not a power of two, so that a column's products do not compete for one place in the cache. */
export const PRODUCTS_STRIDE: u32 = SIDE * 4 + 64;
export const ROUGH_SCRATCH: u32 = 2 * ROUNDED_BYTES + SIDE * PRODUCTS_STRIDE;

/** The four values at `at`, with zeros for those from `end` on. */
function loadBefore(at: usize, end: usize): v128 {
  return v128.and(v128.load(at), i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(i32(end - at))));
}

/** In floats. The order of the two makes no difference. */
export function dot(a: usize, b: usize, depth: u32): f32 {
  let even = f32x4.splat(0), odd = even; // prettier-ignore
  const end = a + depth * 4;
  for (; a + 32 <= end; a += 32, b += 32) {
    even = addTimes(even, v128.load(a), v128.load(b));
    odd = addTimes(odd, v128.load(a, 16), v128.load(b, 16));
  }
  for (; a < end; a += 16, b += 16) even = addTimes(even, loadBefore(a, end), loadBefore(b, b + end - a));
  return sumOfLanes(f32x4.add(even, odd));
}

/** What to multiply rows by to make the longest FULL long, so that no dot product overflows 32 bits. */
export function scaleOf(rows: usize, stride: u32, count: u32, depth: u32): f32 {
  let most: f32 = 1e-20;
  for (; count > 0; count--, rows += stride) most = max(most, dot(rows, rows, depth));
  return FULL / sqrt(most);
}

/**
 * The most by which a rough product can differ from the scaled result of `dot`. Rounding moves each of two rows by
 * at most √depth / 2, and the other is at most FULL long. The rest allows for the rounding of floats.
 */
export function errorBound(depth: u32): f32 {
  return 1.02 * FULL * sqrt(f32(depth)) + 16 * f32(depth) + 1024;
}

function roundEight(at: usize, end: usize, scale: v128): v128 {
  if (at + 32 <= end)
    return i16x8.narrow_i32x4_s(rounded(v128.load(at), scale), rounded(v128.load(at, 16), scale));
  return i16x8.narrow_i32x4_s(rounded(loadBefore(at, end), scale), rounded(loadBefore(at + 16, end), scale));
}

/** The last row stands in for those that a panel lacks. */
export function roundPanels(to: usize, rows: usize, stride: u32, count: u32, depth: u32, scale: f32): void {
  const scales = f32x4.splat(scale);
  const bytes = depth * 4;
  for (let row: u32 = 0; row < count; row += 4) {
    const first = rows + row * stride;
    const second = rows + min(row + 1, count - 1) * stride;
    const third = rows + min(row + 2, count - 1) * stride;
    const fourth = rows + min(row + 3, count - 1) * stride;
    for (let at: u32 = 0; at < bytes; at += 32, to += 64) {
      storeTransposed(
        to,
        roundEight(first + at, first + bytes, scales),
        roundEight(second + at, second + bytes, scales),
        roundEight(third + at, third + bytes, scales),
        roundEight(fourth + at, fourth + bytes, scales),
      );
    }
  }
}

/** Writes, or adds, the 4 × 8 products of the panel at `a` with the two at `b`. */
// prettier-ignore
export function roughTile(out: usize, a: usize, b: usize, panel: u32, accumulate: bool): void {
  let left0 = i32x4.splat(0), left1 = left0, left2 = left0, left3 = left0;
  let right0 = left0, right1 = left0, right2 = left0, right3 = left0;
  const end = a + panel;
  do {
    const left = v128.load(b), right = v128.load(b + panel);
    let factor = v128.load32_splat(a);
    left0 = addDots(left0, factor, left); right0 = addDots(right0, factor, right);
    factor = v128.load32_splat(a, 4);
    left1 = addDots(left1, factor, left); right1 = addDots(right1, factor, right);
    factor = v128.load32_splat(a, 8);
    left2 = addDots(left2, factor, left); right2 = addDots(right2, factor, right);
    factor = v128.load32_splat(a, 12);
    left3 = addDots(left3, factor, left); right3 = addDots(right3, factor, right);
    b += 16;
  } while ((a += 16) < end);
  const kept = i32x4.splat(-i32(accumulate));
  storeEight(out, left0, right0, kept);
  storeEight(out + PRODUCTS_STRIDE, left1, right1, kept);
  storeEight(out + 2 * PRODUCTS_STRIDE, left2, right2, kept);
  storeEight(out + 3 * PRODUCTS_STRIDE, left3, right3, kept);
}

function storeEight(out: usize, left: v128, right: v128, kept: v128): void {
  v128.store(out, i32x4.add(left, v128.and(kept, v128.load(out))));
  v128.store(out, i32x4.add(right, v128.and(kept, v128.load(out, 16))), 16);
}

/** Leaves at `scratch` the rough product of each row of A with each of B, a row of A's every PRODUCTS_STRIDE. */
// prettier-ignore
export function roughProducts(
  scratch: usize, depth: u32,
  a: usize, aStride: u32, aCount: u32, aScale: f32,
  b: usize, bStride: u32, bCount: u32, bScale: f32,
): void {
  const roundedA = scratch + SIDE * PRODUCTS_STRIDE;
  const roundedB = roundedA + ROUNDED_BYTES;
  for (let done: u32 = 0; done < depth; done += SLAB) {
    const slab = min(SLAB, depth - done);
    const rowBytes = 2 * ((slab + 7) & ~7);
    roundPanels(roundedA, a + done * 4, aStride, aCount, slab, aScale);
    roundPanels(roundedB, b + done * 4, bStride, bCount, slab, bScale);
    for (let row: u32 = 0; row < aCount; row += 4) {
      for (let column: u32 = 0; column < bCount; column += 8) {
        const out = scratch + row * PRODUCTS_STRIDE + column * 4;
        roughTile(out, roundedA + row * rowBytes, roundedB + column * rowBytes, 4 * rowBytes, done > 0);
      }
    }
  }
}

export function storeProducts(out: usize, products: usize, count: u32): void {
  const scale = f32x4.splat(1 / (FULL * FULL));
  let at: u32 = 0;
  for (; at + 16 <= count * 4; at += 16)
    v128.store(out + at, f32x4.mul(f32x4.convert_i32x4_s(v128.load(products + at)), scale));
  for (; at < count * 4; at += 4) store<f32>(out + at, f32(load<i32>(products + at)) * (1 / (FULL * FULL)));
}

/** One square of the products of A's rows with B's, none of which is longer than 1. */
// prettier-ignore
export function roughCosinesTask(
  task: u32, scratch: usize, depth: u32, out: usize, stride: u32,
  a: usize, aStride: u32, aCount: u32, b: usize, bStride: u32, bCount: u32,
): void {
  const across = (bCount + SIDE - 1) / SIDE;
  const row = (task / across) * SIDE, column = (task % across) * SIDE;
  const height = min(SIDE, aCount - row), width = min(SIDE, bCount - column);
  roughProducts(scratch, depth, a + row * aStride, aStride, height, FULL, b + column * bStride, bStride, width, FULL);
  for (let i: u32 = 0; i < height; i++)
    storeProducts(out + (row + i) * stride + column * 4, scratch + i * PRODUCTS_STRIDE, width);
}
