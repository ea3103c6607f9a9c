export const poolingModes = ['mean', 'cls', 'max', 'last'] as const;
export type PoolingMode = (typeof poolingModes)[number];

/** A vector for each token of each text, and 1 in `mask` for the tokens that are no padding. */
export interface TokenVectors {
  values: Float32Array;
  mask: ArrayLike<bigint>;
  dims: readonly [texts: number, tokens: number, width: number];
}

/** A vector of unit length for each text, row after row. */
export function poolTokens(
  { values, mask, dims: [texts, tokens, width] }: TokenVectors,
  mode: PoolingMode,
): Float32Array {
  const pooled = new Float32Array(texts * width);
  for (let text = 0; text < texts; text++) {
    const own = Array.from({ length: tokens }, (_, at) => text * tokens + at).filter((token) => mask[token]);
    const used = mode === 'cls' ? own.slice(0, 1) : mode === 'last' ? own.slice(-1) : own;
    const vector = new Float64Array(width).fill(mode === 'max' ? -Infinity : 0);
    for (const token of used) {
      for (let at = 0; at < width; at++) {
        const value = values[token * width + at];
        vector[at] = mode === 'max' ? Math.max(vector[at], value) : vector[at] + value;
      }
    }
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    if (used.length > 0 && length > 0)
      pooled.set(
        vector.map((value) => value / length),
        text * width,
      );
  }
  return pooled;
}
