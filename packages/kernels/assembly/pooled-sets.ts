// Pools many sets of a matrix's rows, some sets to a task. Set `s` has the members from `starts[s]` up to
// `starts[s + 1]`. The result lies column after column, `stride` apart, and is NaN for a set with no member.

import { poolExtremes, poolSum } from './pooled-rows';

const SETS_PER_TASK: u32 = 32;
const MEAN = 0;
const UNIT = 1;
const MAX = 2;

/** The sum of the values, or of their squares, in order. */
function total(values: usize, count: u32, squares: bool): f64 {
  let sum: f64 = 0;
  for (let i: u32 = 0; i < count; i++)
    sum += load<f64>(values + i * 8) * (squares ? load<f64>(values + i * 8) : 1);
  return sum;
}

// prettier-ignore
export function poolSetsTask(
  task: u32, scratch: usize, matrix: usize, bytes: u32, columns: u32,
  starts: usize, members: usize, weights: usize, sets: u32, kind: i32, out: usize, stride: u32,
): void {
  for (let set = task * SETS_PER_TASK; set < min(sets, (task + 1) * SETS_PER_TASK); set++) {
    const first = load<u32>(starts + set * 4);
    const count = load<u32>(starts + set * 4, 4) - first;
    const to = out + set * 4;
    if (count == 0) {
      for (let i: u32 = 0; i < columns; i++) store<f32>(to + i * stride, NaN);
    } else if (kind == MEAN || kind == UNIT) {
      poolSum(matrix, bytes, members + first * 4, count, weights + first * 8, scratch);
      let divisor = kind == UNIT ? sqrt(total(scratch, columns, true)) : total(weights + first * 8, count, false);
      if (divisor == 0) divisor = 1;
      for (let i: u32 = 0; i < columns; i++) store<f32>(to + i * stride, f32(load<f64>(scratch + i * 8) / divisor));
    } else {
      poolExtremes(matrix, bytes, members + first * 4, count, scratch, scratch + bytes);
      const from = kind == MAX ? scratch : scratch + bytes;
      for (let i: u32 = 0; i < columns; i++) store<f32>(to + i * stride, load<f32>(from + i * 4));
    }
  }
}
