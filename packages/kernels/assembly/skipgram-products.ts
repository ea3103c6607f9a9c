// The arithmetic of skip-gram. `inputs` is a tile's four vectors, interleaved 16 bytes at a time.

import { addTimes, sumsOfFour } from './lanes';
import { Cell, CELL_BYTES, UPDATE_BYTES } from './skipgram-layout';

export function copyInputs(inputs: usize, a: usize, b: usize, c: usize, d: usize, bytes: u32): void {
  for (let at: u32 = 0; at < bytes; at += 16, inputs += 64) {
    v128.store(inputs, v128.load(a + at));
    v128.store(inputs, v128.load(b + at), 16);
    v128.store(inputs, v128.load(c + at), 32);
    v128.store(inputs, v128.load(d + at), 48);
  }
}

/** Writes the inputs' dot products with row `a`, and one update further on those with row `b`. */
// prettier-ignore
export function scoreTwo(scores: usize, inputs: usize, a: usize, b: usize, bytes: u32): void {
  let a0 = f32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  for (const end = a + bytes; a < end; a += 16, b += 16, inputs += 64) {
    const fromA = v128.load(a), fromB = v128.load(b);
    let input = v128.load(inputs);
    a0 = addTimes(a0, input, fromA); b0 = addTimes(b0, input, fromB);
    input = v128.load(inputs, 16);
    a1 = addTimes(a1, input, fromA); b1 = addTimes(b1, input, fromB);
    input = v128.load(inputs, 32);
    a2 = addTimes(a2, input, fromA); b2 = addTimes(b2, input, fromB);
    input = v128.load(inputs, 48);
    a3 = addTimes(a3, input, fromA); b3 = addTimes(b3, input, fromB);
  }
  v128.store(scores, sumsOfFour(a0, a1, a2, a3));
  v128.store(scores, sumsOfFour(b0, b1, b2, b3), UPDATE_BYTES);
}

/** Writes four vectors, one after another: for each input, the cells' rows weighted by its gradients. */
// prettier-ignore
export function sumInputGradients(gradients: usize, first: usize, end: usize, bytes: u32): void {
  for (let at: u32 = 0; at < bytes; at += 32) {
    let a0 = f32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    for (let cell = first; cell < end; cell += CELL_BYTES) {
      const from = changetype<Cell>(cell).row + at;
      const a = v128.load(from), b = v128.load(from, 16);
      let weight = v128.load32_splat(cell);
      a0 = addTimes(a0, weight, a); b0 = addTimes(b0, weight, b);
      weight = v128.load32_splat(cell, 4);
      a1 = addTimes(a1, weight, a); b1 = addTimes(b1, weight, b);
      weight = v128.load32_splat(cell, 8);
      a2 = addTimes(a2, weight, a); b2 = addTimes(b2, weight, b);
      weight = v128.load32_splat(cell, 12);
      a3 = addTimes(a3, weight, a); b3 = addTimes(b3, weight, b);
    }
    let to = gradients + at;
    v128.store(to, a0); v128.store(to, b0, 16);
    v128.store(to += bytes, a1); v128.store(to, b1, 16);
    v128.store(to += bytes, a2); v128.store(to, b2, 16);
    v128.store(to += bytes, a3); v128.store(to, b3, 16);
  }
}

/** Adds to a row the four inputs, each times its lane of `weights`. */
export function addInputs(row: usize, inputs: usize, weights: v128, bytes: u32): void {
  const w0 = v128.shuffle<f32>(weights, weights, 0, 0, 0, 0);
  const w1 = v128.shuffle<f32>(weights, weights, 1, 1, 1, 1);
  const w2 = v128.shuffle<f32>(weights, weights, 2, 2, 2, 2);
  const w3 = v128.shuffle<f32>(weights, weights, 3, 3, 3, 3);
  for (const end = row + bytes; row < end; row += 32, inputs += 128) {
    let a = addTimes(v128.load(row), w0, v128.load(inputs));
    let b = addTimes(v128.load(row, 16), w0, v128.load(inputs, 64));
    a = addTimes(addTimes(a, w1, v128.load(inputs, 16)), w2, v128.load(inputs, 32));
    b = addTimes(addTimes(b, w1, v128.load(inputs, 80)), w2, v128.load(inputs, 96));
    v128.store(row, addTimes(a, w3, v128.load(inputs, 48)));
    v128.store(row, addTimes(b, w3, v128.load(inputs, 112)), 16);
  }
}

export function addVector(row: usize, vector: usize, weight: v128, bytes: u32): void {
  for (const end = row + bytes; row < end; row += 32, vector += 32) {
    v128.store(row, addTimes(v128.load(row), weight, v128.load(vector)));
    v128.store(row, addTimes(v128.load(row, 16), weight, v128.load(vector, 16)), 16);
  }
}
