import { onTestFinished } from 'vitest';
import { createKernels } from './kernels.js';

export function openWorkspace({ threads = 1, signal = undefined, bytes = 1 << 26 } = {}) {
  const kernels = createKernels({ threads, signal });
  onTestFinished(() => kernels.close());
  return kernels.workspace(bytes);
}

/** Repeatable numbers between −0.5 and 0.5. */
export function noise(length, seed) {
  let state = seed;
  return new Float32Array(length).map(() => (state = (Math.imul(state, 1664525) + 1013904223) | 0) / 2 ** 32);
}

export function randomMatrix(workspace, rows, columns, seed) {
  return workspace.matrix(rows, columns, noise(rows * columns, seed));
}

export function largestGap(actual, expected) {
  return expected.reduce((gap, value, i) => Math.max(gap, Math.abs(value - actual[i])), 0);
}

export function sameBytes(a, b) {
  const bytes = (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength);
  return bytes(a).equals(bytes(b));
}
