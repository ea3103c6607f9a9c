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
