// A kernel machine's decision values, for 32 queries at once, a query a lane.
//
// cosines: a row a query. Each result: 32 floats a class. Text t has counts[t] coefficients, from t * slots on.

const LANES: u32 = 32;

/** One text's cosines with four queries. A negative one counts as 0. */
function fourCosines(at: usize, stride: u32): v128 {
  let c = v128.load32_zero(at);
  c = v128.load32_lane(at + stride, c, 1);
  c = v128.load32_lane(at + 2 * stride, c, 2);
  return f32x4.pmax(v128.load32_lane(at + 3 * stride, c, 3), f32x4.splat(0));
}

/** c · (linear + c · (square + c · cube)) for four queries. */
function kernel(at: usize, stride: u32, linear: v128, square: v128, cube: v128): v128 {
  const c = fourCosines(at, stride);
  return f32x4.mul(c, f32x4.add(linear, f32x4.mul(c, f32x4.add(square, f32x4.mul(c, cube)))));
}

// prettier-ignore
export function addDecisionValues(
  sums: usize, cosines: usize, stride: u32, texts: u32,
  counts: usize, classes: usize, weights: usize, slots: u32,
  linear: f32, square: f32, cube: f32,
): void {
  const a = f32x4.splat(linear), b = f32x4.splat(square), c = f32x4.splat(cube);
  for (let text: u32 = 0; text < texts; text++) {
    const at = cosines + text * 4;
    const k0 = kernel(at, stride, a, b, c), k1 = kernel(at + 4 * stride, stride, a, b, c);
    const k2 = kernel(at + 8 * stride, stride, a, b, c), k3 = kernel(at + 12 * stride, stride, a, b, c);
    const k4 = kernel(at + 16 * stride, stride, a, b, c), k5 = kernel(at + 20 * stride, stride, a, b, c);
    const k6 = kernel(at + 24 * stride, stride, a, b, c), k7 = kernel(at + 28 * stride, stride, a, b, c);
    const end = (text * slots + load<u32>(counts + text * 4)) * 4;
    for (let slot = text * slots * 4; slot < end; slot += 4) {
      const sum = sums + load<u32>(classes + slot) * LANES * 4;
      const weight = v128.load32_splat(weights + slot);
      v128.store(sum, f32x4.add(v128.load(sum), f32x4.mul(weight, k0)));
      v128.store(sum, f32x4.add(v128.load(sum, 16), f32x4.mul(weight, k1)), 16);
      v128.store(sum, f32x4.add(v128.load(sum, 32), f32x4.mul(weight, k2)), 32);
      v128.store(sum, f32x4.add(v128.load(sum, 48), f32x4.mul(weight, k3)), 48);
      v128.store(sum, f32x4.add(v128.load(sum, 64), f32x4.mul(weight, k4)), 64);
      v128.store(sum, f32x4.add(v128.load(sum, 80), f32x4.mul(weight, k5)), 80);
      v128.store(sum, f32x4.add(v128.load(sum, 96), f32x4.mul(weight, k6)), 96);
      v128.store(sum, f32x4.add(v128.load(sum, 112), f32x4.mul(weight, k7)), 112);
    }
  }
}

// prettier-ignore
export function addLinks(
  nearest: usize, density: usize, cosines: usize, stride: u32,
  links: u32, texts: usize, classes: usize, counts: usize,
): void {
  for (let link: u32 = 0; link < links * 4; link += 4) {
    const count = f32x4.convert_i32x4_s(v128.load32_splat(counts + link));
    let from = cosines + load<u32>(texts + link) * 4;
    let at = load<u32>(classes + link) * LANES * 4;
    const end = at + LANES * 4;
    do {
      const c = fourCosines(from, stride);
      v128.store(nearest + at, f32x4.pmax(v128.load(nearest + at), c));
      v128.store(density + at, f32x4.add(v128.load(density + at), f32x4.mul(f32x4.mul(c, c), f32x4.mul(c, count))));
      from += 4 * stride;
    } while ((at += 16) < end);
  }
}
