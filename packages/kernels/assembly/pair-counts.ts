// Counts pairs a row at a time, into a lower triangle.
//
// A thread's open row is dense, 16 bytes a column: the sum (f64), its patients, and the last of them. The columns
// that it has touched are listed after it. A row of the triangle is a chain of runs, one for each batch that
// brought new columns: the next run, the length and 8 spare bytes, then the counts (f64), columns and patients.
// `tally` holds the 16-byte units that runs have taken, and then the pairs.

import { Batch, FETCHED_AT_ONCE, fetchBags, ownStretch } from './mentions';

/** Adds mentions to the open row, and gives the new end of its list. `steps` is 0 unless bags are balanced. */
// prettier-ignore
export function countMentions(batch: Batch, mention: u32, end: u32, open: usize, listEnd: usize, steps: f64): usize {
  const mostOthers = batch.places ? 2 * batch.window : u32.MAX_VALUE;
  const step = 1 / steps;
  for (; mention < end; mention++) {
    const bag = load<u32>(batch.mentions + mention * 4);
    const patient = load<u32>(bag, 4);
    const amount = steps > 0 ? floor(steps / f64(min(load<u32>(bag) - 1, mostOthers)) + 0.5) * step : 1;
    for (let place = batch.from(mention, bag), to = batch.to(mention, bag); place < to; place += 4) {
      const column = load<u32>(place);
      const slot = open + column * 16;
      const last = load<u32>(slot, 12);
      store<u32>(listEnd, column);
      listEnd += u32(last == 0) * 4;
      store<f64>(slot, load<f64>(slot) + amount);
      store<u32>(slot, load<u32>(slot, 8) + u32(last != patient), 8);
      store<u32>(slot, patient, 12);
    }
  }
  return listEnd;
}

/** Moves the open row's sums into the columns that the row has already. */
export function addToRuns(run: usize, open: usize): void {
  for (; run; run = load<u32>(run)) {
    const length = load<u32>(run, 4);
    const columns = run + 16 + length * 8;
    const patients = columns + length * 4;
    for (let i: u32 = 0; i < length; i++) {
      const slot = open + load<u32>(columns + i * 4) * 16;
      store<f64>(run + i * 8, load<f64>(run + i * 8, 16) + load<f64>(slot), 16);
      store<u32>(patients + i * 4, load<u32>(patients + i * 4) + load<u32>(slot, 8));
      v128.store(slot, i32x4.splat(0));
    }
  }
}

/** Cuts the list to the columns below the diagonal that still hold a sum, clears the rest, and counts them. */
export function listNewColumns(row: u32, open: usize, list: usize, listEnd: usize): u32 {
  let length: u32 = 0;
  for (let at = list; at < listEnd; at += 4) {
    const column = load<u32>(at);
    const slot = open + column * 16;
    v128.store(slot, v128.and(v128.load(slot), i32x4.splat(-i32(column < row))));
    store<u32>(list + length * 4, column);
    length += u32(load<u32>(slot, 8) != 0);
  }
  return length;
}

export function fillRun(run: usize, length: u32, open: usize, list: usize): void {
  const columns = run + 16 + length * 8;
  store<u32>(run, length, 4);
  for (let i: u32 = 0; i < length; i++) {
    const column = load<u32>(list + i * 4);
    const slot = open + column * 16;
    store<f64>(run + i * 8, load<f64>(slot), 16);
    store<u32>(columns + i * 4, column);
    store<u32>(columns + (length + i) * 4, load<u32>(slot, 8));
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
    for (let piece: u32 = 0; piece < batch.pieces; piece++) {
      const starts = batch.startsOf(piece, row);
      for (let mention = load<u32>(starts), end = load<u32>(starts, 4); mention < end; mention += FETCHED_AT_ONCE) {
        const next = min(end, mention + FETCHED_AT_ONCE);
        fetchBags(batch, mention, next, scratch);
        listEnd = countMentions(batch, mention, next, open, listEnd, steps);
      }
    }
    if (listEnd == list) continue;
    const head = heads + row * 4;
    addToRuns(load<u32>(head), open);
    const length = listNewColumns(row, open, list, listEnd);
    if (length == 0) continue;
    const taken = atomic.add<u32>(tally, length + 1);
    atomic.add<u32>(tally, length, 4);
    if (taken + length + 1 > room) return;
    const run = runs + taken * 16;
    fillRun(run, length, open, list);
    store<u32>(run, load<u32>(head));
    store<u32>(head, run);
  }
}

/** Moves the pairs that enough patients have to the front of each run, and notes their number in its spare bytes. */
// prettier-ignore
export function keepPairsTask(
  task: u32, _scratch: usize, tasks: u32, rows: u32, heads: usize, minPatients: u32, countsPatients: bool,
): void {
  for (let row = task; row < rows; row += tasks) {
    for (let run: usize = load<u32>(heads + row * 4); run; run = load<u32>(run)) {
      const length = load<u32>(run, 4);
      const columns = run + 16 + length * 8;
      let kept: u32 = 0;
      for (let i: u32 = 0; i < length; i++) {
        const patients = load<u32>(columns + (length + i) * 4);
        store<f64>(run + kept * 8, countsPatients ? f64(patients) : load<f64>(run + i * 8, 16), 16);
        store<u32>(columns + kept * 4, load<u32>(columns + i * 4));
        kept += u32(patients >= minPatients);
      }
      store<u32>(run, kept, 8);
    }
  }
}
