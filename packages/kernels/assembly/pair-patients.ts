// Counts the patients who have some chosen pairs in one bag, a row at a time. A thread's open row is dense, 8 bytes
// a column: its patients, and the last of them. Only the chosen columns are cleared and
// read, so the rest may hold anything.

import { Batch, FETCHED_AT_ONCE, fetchBags, ownStretch } from './mentions';

export function notePatients(batch: Batch, mention: u32, end: u32, open: usize): void {
  for (; mention < end; mention++) {
    const bag = load<u32>(batch.mentions + mention * 4);
    const patient = load<u32>(bag, 4);
    for (let place = bag + 8, to = place + load<u32>(bag) * 4; place < to; place += 4) {
      const slot = open + load<u32>(place) * 8;
      store<u32>(slot, load<u32>(slot) + u32(load<u32>(slot, 4) != patient));
      store<u32>(slot, patient, 4);
    }
  }
}

// prettier-ignore
export function pairPatientsTask(
  task: u32, scratch: usize, tasks: u32, batch: Batch, openRows: usize, openBytes: u32,
  rowStarts: usize, columns: usize, totals: usize,
): void {
  const open = ownStretch(scratch, openRows, openBytes);
  for (let row = batch.firstRowOf(task, tasks), endRow = batch.firstRowOf(task + 1, tasks); row < endRow; row++) {
    const first = load<u32>(rowStarts + row * 4);
    const last = load<u32>(rowStarts + row * 4, 4);
    if (first == last) continue;
    for (let entry = first; entry < last; entry++) store<u64>(open + load<u32>(columns + entry * 4) * 8, 0);
    for (let piece: u32 = 0; piece < batch.pieces; piece++) {
      const starts = batch.startsOf(piece, row);
      for (let mention = load<u32>(starts), end = load<u32>(starts, 4); mention < end; mention += FETCHED_AT_ONCE) {
        const next = min(end, mention + FETCHED_AT_ONCE);
        fetchBags(batch, mention, next, scratch);
        notePatients(batch, mention, next, open);
      }
    }
    for (let entry = first; entry < last; entry++)
      store<u32>(totals + entry * 4, load<u32>(totals + entry * 4) + load<u32>(open + load<u32>(columns + entry * 4) * 8));
  }
}
