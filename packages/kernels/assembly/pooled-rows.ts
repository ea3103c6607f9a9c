// Pools of chosen rows of a float32 matrix, whose width is a multiple of four. `chosen` lists the rows as u32.

/** Each column's largest value goes to `largest`, and its smallest to `smallest`. There must be a row. */
// prettier-ignore
export function poolExtremes(
  matrix: usize, bytes: u32, chosen: usize, count: u32, largest: usize, smallest: usize,
): void {
  for (let i: u32 = 0; i < count; i++) {
    const row = matrix + load<u32>(chosen + i * 4) * bytes;
    const most = i == 0 ? row : largest;
    const least = i == 0 ? row : smallest;
    for (let at: u32 = 0; at < bytes; at += 16) {
      const values = v128.load(row + at);
      v128.store(largest + at, f32x4.pmax(v128.load(most + at), values));
      v128.store(smallest + at, f32x4.pmin(v128.load(least + at), values));
    }
  }
}

/** `sum = Σ weights[i] · matrix[chosen[i]]`, in float64 and in order. */
// prettier-ignore
export function poolSum(matrix: usize, bytes: u32, chosen: usize, count: u32, weights: usize, sum: usize): void {
  for (let at: u32 = 0; at < 2 * bytes; at += 16) v128.store(sum + at, f64x2.splat(0));
  for (let i: u32 = 0; i < count; i++) {
    const row = matrix + load<u32>(chosen + i * 4) * bytes;
    const weight = v128.load64_splat(weights + i * 8);
    for (let at: u32 = 0; at < bytes; at += 8) {
      const values = f64x2.promote_low_f32x4(v128.load64_zero(row + at));
      v128.store(sum + 2 * at, f64x2.add(v128.load(sum + 2 * at), f64x2.mul(weight, values)));
    }
  }
}
