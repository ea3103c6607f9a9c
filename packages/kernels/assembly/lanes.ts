/** Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits. */
export const ROUNDER: f32 = 12582912;

/** `sum + a · b`, rounded twice: a fused multiply-add is not to be had on every machine. */
export function addTimes(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** One step of Horner's rule. */
export function horner(sum: v128, x: v128, coefficient: f32): v128 {
  return addTimes(f32x4.splat(coefficient), sum, x);
}

/** The sum of the lanes, in every lane. */
export function total(lanes: v128): v128 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.add(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2));
}

export function sumOfLanes(lanes: v128): f32 {
  return f32x4.extract_lane(total(lanes), 0);
}

/** The length to which a vector is scaled before it is rounded to 16-bit integers. */
export const FULL: f32 = 32000;

/** `values · scale` as the nearest integers. */
export function rounded(values: v128, scale: v128): v128 {
  return i32x4.sub(addTimes(f32x4.splat(ROUNDER), values, scale), f32x4.splat(ROUNDER));
}

/** Adds to each lane of `sum` two neighbouring products of 16-bit integers. */
export function addDots(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/** Stores the first lane of each of four vectors, then the second of each, and so on. */
export function storeTransposed(to: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(abLow, cdLow, 0, 2));
  v128.store(to, v128.shuffle<f64>(abLow, cdLow, 1, 3), 16);
  v128.store(to, v128.shuffle<f64>(abHigh, cdHigh, 0, 2), 32);
  v128.store(to, v128.shuffle<f64>(abHigh, cdHigh, 1, 3), 48);
}
