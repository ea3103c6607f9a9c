// Divides each mention among its context, a row at a time. A thread's open row is dense, 16 bytes a column: the
// pair's weight, and its shares so far for each unit of weight, both f64.

import { Batch, FETCHED_AT_ONCE, fetchBags, ownStretch } from './mentions';

export function divideMentions(batch: Batch, mention: u32, end: u32, open: usize): void {
  for (; mention < end; mention++) {
    const bag = load<u32>(batch.mentions + mention * 4);
    const from = batch.from(mention, bag);
    const to = batch.to(mention, bag);
    let total: f64 = 0;
    for (let place = from; place < to; place += 4) total += load<f64>(open + load<u32>(place) * 16);
    if (total == 0) continue;
    const share = 1 / total;
    for (let place = from; place < to; place += 4) {
      const slot = open + load<u32>(place) * 16;
      store<f64>(slot, load<f64>(slot, 8) + share, 8);
    }
  }
}

// prettier-ignore
export function openWeights(open: usize, entry: u32, end: u32, columns: usize, counts: usize, priors: usize): void {
  for (; entry < end; entry++) {
    const column = load<u32>(columns + entry * 4);
    store<f64>(open + column * 16, load<f64>(counts + entry * 8) * load<f64>(priors + column * 8));
    store<f64>(open + column * 16, 0, 8);
  }
}

export function takeShares(open: usize, entry: u32, end: u32, columns: usize, shares: usize): void {
  for (; entry < end; entry++) {
    const slot = open + load<u32>(columns + entry * 4) * 16;
    store<f64>(shares + entry * 8, load<f64>(shares + entry * 8) + load<f64>(slot) * load<f64>(slot, 8));
    store<f64>(slot, 0);
  }
}

/** `rowStarts` and the entries are those of the batch's rows alone. */
// prettier-ignore
export function sharePairsTask(
  task: u32, scratch: usize, tasks: u32, batch: Batch, openRows: usize, openBytes: u32,
  rowStarts: usize, columns: usize, counts: usize, priors: usize, shares: usize,
): void {
  const open = ownStretch(scratch, openRows, openBytes);
  for (let row = batch.firstRowOf(task, tasks), endRow = batch.firstRowOf(task + 1, tasks); row < endRow; row++) {
    const firstEntry = load<u32>(rowStarts + (row - batch.firstRow) * 4);
    const endEntry = load<u32>(rowStarts + (row - batch.firstRow) * 4, 4);
    openWeights(open, firstEntry, endEntry, columns, counts, priors);
    for (let piece: u32 = 0; piece < batch.pieces; piece++) {
      const starts = batch.startsOf(piece, row);
      for (let mention = load<u32>(starts), end = load<u32>(starts, 4); mention < end; mention += FETCHED_AT_ONCE) {
        const next = min(end, mention + FETCHED_AT_ONCE);
        fetchBags(batch, mention, next, scratch);
        divideMentions(batch, mention, next, open);
      }
    }
    takeShares(open, firstEntry, endEntry, columns, shares);
  }
}
