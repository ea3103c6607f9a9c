// Math.log, Math.exp and ** differ in their last bits between versions of Node. These do not.
// Over a Float64Array, use `values.map(log)`.

import { instantiate, sharedMemory, type Exports } from './binary.js';

let instance: Exports | undefined;

function kernels(): Exports {
  return (instance ??= instantiate(sharedMemory(1)));
}

export function log(x: number): number {
  return kernels().log64(x);
}

export function exp(x: number): number {
  return kernels().exp64(x);
}

export function pow(base: number, exponent: number): number {
  return kernels().pow64(base, exponent);
}

/** The sum of observed · ln(observed / expected) over four cells, but for those where either is not positive. */
// prettier-ignore
export function divergence(
  o1: number, e1: number, o2: number, e2: number, o3: number, e3: number, o4: number, e4: number,
): number {
  return kernels().divergence(o1, e1, o2, e2, o3, e3, o4, e4);
}
