// Products of a vector with chosen rows of a dense matrix, whose width is a multiple of four. `chosen` lists the
// rows as u32. A task takes `perTask` of them, and that number is fixed, so no sum depends on the threads.

import { addTimes, sumOfLanes } from './lanes';

export function dotChosenRow(row: usize, vector: usize, bytes: u32): f32 {
  let a = f32x4.splat(0), b = a, c = a, d = a; // prettier-ignore
  let at: u32 = 0;
  for (; at + 64 <= bytes; at += 64) {
    a = addTimes(a, v128.load(row + at), v128.load(vector + at));
    b = addTimes(b, v128.load(row + at, 16), v128.load(vector + at, 16));
    c = addTimes(c, v128.load(row + at, 32), v128.load(vector + at, 32));
    d = addTimes(d, v128.load(row + at, 48), v128.load(vector + at, 48));
  }
  for (; at < bytes; at += 16) a = addTimes(a, v128.load(row + at), v128.load(vector + at));
  return sumOfLanes(f32x4.add(f32x4.add(a, b), f32x4.add(c, d)));
}

/** `out[i] = matrix[chosen[i]] · vector`. */
// prettier-ignore
export function dotChosenTask(
  task: u32, _scratch: usize, perTask: u32, count: u32, chosen: usize, matrix: usize, bytes: u32,
  vector: usize, out: usize,
): void {
  for (let i = task * perTask, end = min(i + perTask, count); i < end; i++)
    store<f32>(out + i * 4, dotChosenRow(matrix + load<u32>(chosen + i * 4) * bytes, vector, bytes));
}

export function addChosenRow(sum: usize, row: usize, bytes: u32, scale: f32, squared: bool): void {
  const scales = f32x4.splat(scale);
  for (let at: u32 = 0; at < bytes; at += 16) {
    const values = v128.load(row + at);
    v128.store(sum + at, addTimes(v128.load(sum + at), scales, squared ? f32x4.mul(values, values) : values));
  }
}

/** Four rows at a time, so that the sum is loaded and stored a quarter as often. */
export function addChosenFour(sum: usize, matrix: usize, bytes: u32, chosen: usize, scales: usize): void {
  const a = matrix + load<u32>(chosen) * bytes, b = matrix + load<u32>(chosen, 4) * bytes; // prettier-ignore
  const c = matrix + load<u32>(chosen, 8) * bytes, d = matrix + load<u32>(chosen, 12) * bytes; // prettier-ignore
  const p = v128.load32_splat(scales), q = v128.load32_splat(scales, 4); // prettier-ignore
  const r = v128.load32_splat(scales, 8), s = v128.load32_splat(scales, 12); // prettier-ignore
  for (let at: u32 = 0; at < bytes; at += 16) {
    const first = addTimes(f32x4.mul(p, v128.load(a + at)), q, v128.load(b + at));
    const second = addTimes(f32x4.mul(r, v128.load(c + at)), s, v128.load(d + at));
    v128.store(sum + at, f32x4.add(v128.load(sum + at), f32x4.add(first, second)));
  }
}

/** Row `task` of `sums` becomes the sum of `scales[i] · matrix[chosen[i]]`, or of the squares, over its rows. */
// prettier-ignore
export function sumChosenTask(
  task: u32, _scratch: usize, perTask: u32, count: u32, chosen: usize, matrix: usize, bytes: u32,
  scales: usize, sums: usize, squared: bool,
): void {
  const sum = sums + task * bytes;
  for (let at: u32 = 0; at < bytes; at += 16) v128.store(sum + at, f32x4.splat(0));
  let i = task * perTask;
  const end = min(i + perTask, count);
  for (; !squared && i + 4 <= end; i += 4) addChosenFour(sum, matrix, bytes, chosen + i * 4, scales + i * 4);
  for (; i < end; i++)
    addChosenRow(sum, matrix + load<u32>(chosen + i * 4) * bytes, bytes, load<f32>(scales + i * 4), squared);
}
