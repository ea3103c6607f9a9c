import type { NearestRows } from '@medvec/sdk/unstable';

/** Calls `use` with the nearest texts of each query in turn. */
export type Search = (
  queries: readonly string[],
  use: (nearest: NearestRows, query: number) => void,
) => Promise<void>;

/** Text `texts[i]` was given `counts[i]` times for concept `classes[i]`. */
export interface Links {
  texts: Uint32Array;
  classes: Uint32Array;
  counts: Uint32Array;
}

/** Every support text has `mostCoefficients` slots, of which it uses the first `counts[text]`. */
export interface DualCoefficients {
  counts: Uint32Array;
  classes: Uint32Array;
  weights: Float32Array;
}

export const mostCoefficients = 16;

/** At a cosine of c, the kernel is `linear · c + square · c² + cube · c³`. */
export interface PolynomialKernel {
  linear: number;
  square: number;
  cube: number;
}

/**
 * A one-against-the-rest kernel classifier that sums over a phrase's nearest texts only. A text has dual coefficients
 * for its own concepts and for a few that it could be taken for.
 */
export interface KernelMachine {
  kernel: PolynomialKernel;
  /** How many of the nearest texts count. */
  neighbours: number;
  concepts: number;
  /** The distinct examples and names. The support texts come first. */
  texts: string[];
  coefficients: DualCoefficients;
  examples: Links;
  names: Links;
}

/** In single precision. */
export function kernelAt({ linear, square, cube }: PolynomialKernel, cosine: number): number {
  const round = Math.fround;
  return round(cosine * round(linear + round(cosine * round(square + round(cosine * cube)))));
}

/** The positions of each key in a list of keys, in their order: those of key `i` lie from `starts[i]` on. */
export function groupPositions(keys: Uint32Array, size: number) {
  const starts = new Uint32Array(size + 1);
  for (let at = 0; at < keys.length; at++) starts[keys[at] + 1]++;
  for (let key = 0; key < size; key++) starts[key + 1] += starts[key];
  const [next, positions] = [starts.slice(), new Uint32Array(keys.length)];
  for (let at = 0; at < keys.length; at++) positions[next[keys[at]]++] = at;
  return { starts, positions };
}
