// Elementary functions built from IEEE arithmetic alone, so that every machine gives the same bits.

import { horner, ROUNDER } from './lanes';

export function log64(x: f64): f64 {
  return NativeMath.log(x);
}

export function exp64(x: f64): f64 {
  return NativeMath.exp(x);
}

export function pow64(x: f64, y: f64): f64 {
  return NativeMath.pow(x, y);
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
  for (; at < end; at += 4) store<f32>(at, NativeMathf.log(load<f32>(at)));
}
