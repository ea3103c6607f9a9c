// Counts pairs a row at a time, into runs.
//
// A thread's open row is dense, 16 bytes a column: the sum (f64), its patients, and the last of them. The columns
// that it has touched are listed after it. `tally` holds the 16-byte units that runs have taken, and then the pairs.

import { CONTEXT, Context, Contexts, nextContexts } from './contexts';
import { Batch, ownStretch, PLACE } from './mentions';
import { Run } from './runs';

/** Adds contexts to the open row, and gives the new end of its list. `steps` is 0 unless bags are balanced. */
export function countContexts(at: usize, end: usize, open: usize, listEnd: usize, steps: f64): usize {
  const step = 1 / steps;
  for (; at < end; at += CONTEXT) {
    const context = changetype<Context>(at);
    const patient = load<u32>(context.own, 4), to = context.to; // prettier-ignore
    const amount = steps > 0 ? floor(steps / f64(context.others) + 0.5) * step : 1;
    let place = context.from;
    do {
      const column = load<u32>(place);
      const slot = open + column * 16;
      const last = load<u32>(slot, 12);
      store<u32>(listEnd, column);
      listEnd += u32(last == 0) * 4;
      store<f64>(slot, load<f64>(slot) + amount);
      store<u32>(slot, load<u32>(slot, 8) + u32(last != patient), 8);
      store<u32>(slot, patient, 12);
    } while ((place += PLACE) < to);
  }
  return listEnd;
}

/** Moves the open row's sums into the columns that a run has. */
export function addToRun(run: Run, open: usize): void {
  const values = run.values, columns = run.columns, patients = run.patients; // prettier-ignore
  for (let i: u32 = 0, length = run.length; i < length; i++) {
    const slot = open + load<u32>(columns + i * 4) * 16;
    store<f64>(values + i * 8, load<f64>(values + i * 8) + load<f64>(slot));
    store<u32>(patients + i * 4, load<u32>(patients + i * 4) + load<u32>(slot, 8));
    v128.store(slot, i32x4.splat(0));
  }
}

/** Cuts the list to the columns below the diagonal that still hold a sum, clears the rest, and counts them. */
export function listNewColumns(row: u32, open: usize, list: usize, listEnd: usize): u32 {
  let length: u32 = 0;
  for (let at = list; at < listEnd; at += 4) {
    const column = load<u32>(at);
    const slot = open + column * 16;
    if (column >= row) v128.store(slot, i32x4.splat(0));
    store<u32>(list + length * 4, column);
    length += u32(load<u32>(slot, 8) != 0);
  }
  return length;
}

export function fillRun(run: Run, open: usize, list: usize): void {
  const values = run.values, columns = run.columns, patients = run.patients; // prettier-ignore
  for (let i: u32 = 0, length = run.length; i < length; i++) {
    const column = load<u32>(list + i * 4);
    const slot = open + column * 16;
    store<f64>(values + i * 8, load<f64>(slot));
    store<u32>(columns + i * 4, column);
    store<u32>(patients + i * 4, load<u32>(slot, 8));
    v128.store(slot, i32x4.splat(0));
  }
}

/** Gives up once the runs need more than `room` units. */
// prettier-ignore
export function countPairsTask(
  task: u32, scratch: usize, tasks: u32, batch: Batch, steps: f64,
  openRows: usize, openBytes: u32, heads: usize, runs: usize, room: u32, tally: usize,
): void {
  const open = ownStretch(scratch, openRows, openBytes);
  const list = open + batch.rows * 16;
  for (let row = batch.firstRowOf(task, tasks), endRow = batch.firstRowOf(task + 1, tasks); row < endRow; row++) {
    if (atomic.load<u32>(tally) > room) return;
    let listEnd = list;
    const contexts = Contexts.of(scratch, batch, row, 0, batch.pieces);
    for (let end: usize; (end = nextContexts(contexts));) listEnd = countContexts(contexts.list, end, open, listEnd, steps);
    if (listEnd == list) continue;
    for (let run = Run.first(heads, row); run.exists; run = run.next) addToRun(run, open);
    const length = listNewColumns(row, open, list, listEnd);
    if (length == 0) continue;
    const taken = atomic.add<u32>(tally, length + 1);
    atomic.add<u32>(tally, length, 4);
    if (taken + length + 1 > room) return;
    const run = changetype<Run>(runs + taken * 16);
    run.link = load<u32>(heads + row * 4);
    run.length = length;
    fillRun(run, open, list);
    store<u32>(heads + row * 4, changetype<usize>(run));
  }
}
