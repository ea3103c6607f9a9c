// Elementary functions built from IEEE arithmetic alone, so that every machine gives the same bits.

import { addTimes, horner, ROUNDER } from './lanes';

export function log64(x: f64): f64 {
  return NativeMath.log(x);
}

export function exp64(x: f64): f64 {
  return NativeMath.exp(x);
}

export function pow64(x: f64, y: f64): f64 {
  return NativeMath.pow(x, y);
}

/** With x = 2ⁿ · m and m near 1, ln(m) is a short odd series in (m − 1) / (m + 1). It takes positive, normal numbers. */
function log2x(x: v128): v128 {
  const moved = i64x2.add(x, i64x2.splat(0x3ff0000000000000 - 0x3fe6a09e667f3bcd));
  const m = i64x2.add(v128.and(moved, i64x2.splat(0xfffffffffffff)), i64x2.splat(0x3fe6a09e667f3bcd));
  const biased = v128.or(i64x2.shr_u(moved, 52), f64x2.splat(4503599627370496));
  const n = f64x2.sub(biased, f64x2.splat(4503599627370496 + 1023));
  const s = f64x2.div(f64x2.sub(m, f64x2.splat(1)), f64x2.add(m, f64x2.splat(1)));
  const square = f64x2.mul(s, s), fourth = f64x2.mul(square, square); // prettier-ignore
  const first = horner64(horner64(horner64(horner64(f64x2.splat(2.0 / 17), fourth, 2.0 / 13), fourth, 2.0 / 9), fourth, 2.0 / 5), fourth, 2); // prettier-ignore
  const second = horner64(horner64(horner64(horner64(f64x2.splat(2.0 / 19), fourth, 2.0 / 15), fourth, 2.0 / 11), fourth, 2.0 / 7), fourth, 2.0 / 3); // prettier-ignore
  return f64x2.add(
    f64x2.mul(n, f64x2.splat(Math.LN2)),
    f64x2.mul(s, f64x2.add(first, f64x2.mul(square, second))),
  );
}

function horner64(sum: v128, x: v128, coefficient: f64): v128 {
  return f64x2.add(f64x2.splat(coefficient), f64x2.mul(sum, x));
}

function twoTerms(observed: v128, expected: v128): v128 {
  const zero = f64x2.splat(0);
  const counts = v128.and(f64x2.gt(observed, zero), f64x2.gt(expected, zero));
  return v128.and(counts, f64x2.mul(observed, log2x(f64x2.div(observed, expected))));
}

/** The sum of o · ln(o / e) over four cells, but for those where either is not positive. */
export function divergence(o1: f64, e1: f64, o2: f64, e2: f64, o3: f64, e3: f64, o4: f64, e4: f64): f64 {
  const sums = f64x2.add(twoTerms(f64x2(o1, o2), f64x2(e1, e2)), twoTerms(f64x2(o4, o3), f64x2(e4, e3)));
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** As `log2x`, of four float32s. */
function log4(x: v128): v128 {
  const moved = i32x4.add(x, i32x4.splat(0x3f800000 - 0x3f3504f3));
  const m = i32x4.add(v128.and(moved, i32x4.splat(0x7fffff)), i32x4.splat(0x3f3504f3));
  const n = f32x4.convert_i32x4_s(i32x4.sub(i32x4.shr_u(moved, 23), i32x4.splat(127)));
  const s = f32x4.div(f32x4.sub(m, f32x4.splat(1)), f32x4.add(m, f32x4.splat(1)));
  const square = f32x4.mul(s, s);
  let series = horner(horner(f32x4.splat(2.0 / 9), square, 2.0 / 7), square, 2.0 / 5);
  series = horner(horner(series, square, 2.0 / 3), square, 2);
  return addTimes(f32x4.mul(n, f32x4.splat(Mathf.LN2)), s, series);
}

/** exp(x) = 2ⁿ · exp(r) with |r| ≤ ln(2) / 2. Gives 0 below −86.5, since subnormal numbers are slow. */
function exp4(x: v128): v128 {
  const clamped = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-86.5)), f32x4.splat(89));
  const shifted = horner(clamped, f32x4.splat(Mathf.LOG2E), ROUNDER);
  const n = f32x4.sub(shifted, f32x4.splat(ROUNDER));
  // ln 2 in two parts, the first short enough for its product with n to be exact.
  const rough = f32x4.sub(clamped, f32x4.mul(n, f32x4.splat(0.693359375)));
  const r = f32x4.add(rough, f32x4.mul(n, f32x4.splat(2.1219444e-4)));
  let series = horner(f32x4.splat(2.0 / 720), r, 2.0 / 120);
  series = horner(horner(horner(series, r, 2.0 / 24), r, 2.0 / 6), r, 1);
  const twice = horner(horner(series, r, 2), r, 2);
  const halfPower = i32x4.shl(i32x4.add(shifted, i32x4.splat(126)), 23);
  return v128.andnot(f32x4.mul(twice, halfPower), f32x4.lt(x, f32x4.splat(-86.5)));
}

function sigmoid4(x: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.div(one, f32x4.add(one, exp4(f32x4.neg(x))));
}

function tanh4(x: v128): v128 {
  // The closed form cancels near zero, where the series takes over.
  const closed = horner(sigmoid4(f32x4.add(x, x)), f32x4.splat(2), -1);
  const square = f32x4.mul(x, x);
  let series = horner(f32x4.splat(62.0 / 2835), square, -17.0 / 315);
  series = horner(horner(horner(series, square, 2.0 / 15), square, -1.0 / 3), square, 1);
  return v128.bitselect(f32x4.mul(series, x), closed, f32x4.lt(square, f32x4.splat(0.09)));
}

/** Stores the lanes that lie before `end`. */
function storeBefore(at: usize, end: usize, lanes: v128): void {
  if (at + 16 <= end) return v128.store(at, lanes);
  v128.store32_lane(at, lanes, 0);
  if (at + 4 < end) v128.store32_lane(at, lanes, 1, 4);
  if (at + 8 < end) v128.store32_lane(at, lanes, 2, 8);
}

export function expEach(at: usize, end: usize): void {
  for (; at < end; at += 16) storeBefore(at, end, exp4(v128.load(at)));
}

export function sigmoidEach(at: usize, end: usize): void {
  for (; at < end; at += 16) storeBefore(at, end, sigmoid4(v128.load(at)));
}

export function tanhEach(at: usize, end: usize): void {
  for (; at < end; at += 16) storeBefore(at, end, tanh4(v128.load(at)));
}

export function logEach(at: usize, end: usize): void {
  for (; at < end; at += 16) {
    const x = v128.load(at);
    storeBefore(at, end, log4(x));
    const isNormal = v128.and(
      f32x4.ge(x, f32x4.splat(f32.MIN_NORMAL_VALUE)),
      f32x4.le(x, f32x4.splat(f32.MAX_VALUE)),
    );
    for (let odd = i32x4.bitmask(isNormal) ^ 15; odd; odd &= odd - 1) {
      const lane = 4 * ctz(odd);
      const value = f32x4.extract_lane(i8x16.swizzle(x, i32x4.splat(0x03020100 + lane * 0x01010101)), 0);
      if (at + lane < end) store<f32>(at + lane, NativeMathf.log(value));
    }
  }
}
