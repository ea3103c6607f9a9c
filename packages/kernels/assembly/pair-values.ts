// What is done to the kept pairs' values before and after a pass. `byRow` has an f64 for each concept.

import { Run } from './runs';

/** A count becomes a weight: itself times both concepts' `byRow`. */
const WEIGH = 0;
/** A weight and its sum become a count again: the mean of the pair's shares in its two directions. */
const SETTLE = 1;
// Any other change keeps the pairs whose count, times `total`, reaches the product of both concepts' `byRow`.

export function changeRun(run: Run, change: i32, own: f64, byRow: usize, total: f64): void {
  const values = run.values, columns = run.columns, patients = run.patients, count = run.kept; // prettier-ignore
  if (change == WEIGH) {
    for (let i: u32 = 0; i < count; i++) {
      const weight = load<f64>(values + i * 8) * own * load<f64>(byRow + load<u32>(columns + i * 4) * 8);
      store<u64>(values + i * 8, reinterpret<u32>(f32(weight)));
    }
  } else if (change == SETTLE) {
    for (let at = values; at < values + count * 8; at += 8)
      store<f64>(at, (f64(load<f32>(at)) * f64(load<f32>(at, 4))) / 2);
  } else {
    let kept: u32 = 0;
    for (let i: u32 = 0; i < count; i++) {
      const value = load<f64>(values + i * 8), column = load<u32>(columns + i * 4); // prettier-ignore
      store<f64>(values + kept * 8, value);
      store<u32>(columns + kept * 4, column);
      store<u32>(patients + kept * 4, load<u32>(patients + i * 4));
      kept += u32(value * total >= own * load<f64>(byRow + column * 8));
    }
    run.kept = kept;
  }
}

// prettier-ignore
export function changeRunsTask(
  task: u32, _scratch: usize, tasks: u32, rows: u32, heads: usize, change: i32, byRow: usize, total: f64,
): void {
  for (let row = task; row < rows; row += tasks) {
    for (let run = Run.first(heads, row); run.exists; run = run.next)
      changeRun(run, change, load<f64>(byRow + row * 8), byRow, total);
  }
}

export function sumRun(run: Run, sums: usize): f64 {
  const values = run.values, columns = run.columns; // prettier-ignore
  let sum: f64 = 0;
  for (let i: u32 = 0, kept = run.kept; i < kept; i++) {
    const other = sums + load<u32>(columns + i * 4) * 8;
    sum += load<f64>(values + i * 8);
    store<f64>(other, load<f64>(other) + load<f64>(values + i * 8));
  }
  return sum;
}

/** Each concept's sum over both triangles. A row is done before any higher one adds to it. */
export function sumRows(rows: u32, heads: usize, sums: usize): void {
  for (let row: u32 = 0; row < rows; row++) {
    let sum: f64 = 0;
    for (let run = Run.first(heads, row); run.exists; run = run.next) sum += sumRun(run, sums);
    store<f64>(sums + row * 8, sum);
  }
}
