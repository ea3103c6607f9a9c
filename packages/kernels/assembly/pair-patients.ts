// Counts the patients who have some chosen pairs in one bag, a row at a time. A thread's open row is dense, 8 bytes
// a column: its patients, and the last of them. Only the chosen columns are cleared and read, so the rest may hold
// anything.

import { CONTEXT, Context, Contexts, nextContexts } from './contexts';
import { Batch, ownStretch, PLACE } from './mentions';

export function notePatients(at: usize, end: usize, open: usize): void {
  for (; at < end; at += CONTEXT) {
    const context = changetype<Context>(at);
    const patient = load<u32>(context.own, 4);
    for (let place = context.from, to = context.to; place < to; place += PLACE) {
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
    const contexts = Contexts.of(scratch, batch, row, 0, batch.pieces);
    for (let end: usize; (end = nextContexts(contexts));) notePatients(contexts.list, end, open);
    for (let entry = first; entry < last; entry++)
      store<u32>(totals + entry * 4, load<u32>(totals + entry * 4) + load<u32>(open + load<u32>(columns + entry * 4) * 8));
  }
}
