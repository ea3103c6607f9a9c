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

function addTwo(sum: v128, weight: v128, at: usize): v128 {
  return f64x2.add(sum, f64x2.mul(weight, f64x2.promote_low_f32x4(v128.load64_zero(at))));
}

/**
 * `sum = Σ weights[i] · matrix[chosen[i]]`, in float64 and in order. It takes 16 columns at a time, so `sum` must
 * have room up to a multiple of that.
 */
// prettier-ignore
export function poolSum(matrix: usize, bytes: u32, chosen: usize, count: u32, weights: usize, sum: usize): void {
  for (const end = matrix + bytes; matrix < end; matrix += 64, sum += 128) {
    let s0 = f64x2.splat(0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    for (let i: u32 = 0; i < count; i++) {
      const row = matrix + load<u32>(chosen + i * 4) * bytes;
      const weight = v128.load64_splat(weights + i * 8);
      s0 = addTwo(s0, weight, row); s1 = addTwo(s1, weight, row + 8);
      s2 = addTwo(s2, weight, row + 16); s3 = addTwo(s3, weight, row + 24);
      s4 = addTwo(s4, weight, row + 32); s5 = addTwo(s5, weight, row + 40);
      s6 = addTwo(s6, weight, row + 48); s7 = addTwo(s7, weight, row + 56);
    }
    v128.store(sum, s0); v128.store(sum, s1, 16); v128.store(sum, s2, 32); v128.store(sum, s3, 48);
    v128.store(sum, s4, 64); v128.store(sum, s5, 80); v128.store(sum, s6, 96); v128.store(sum, s7, 112);
  }
}
