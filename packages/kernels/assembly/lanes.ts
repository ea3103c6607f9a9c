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
