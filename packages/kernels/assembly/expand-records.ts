// Turns a record of a patient's cell into one for each value that the cell stands for, and sorts those.

import { makeBags } from './make-bags';
import { ownStretch } from './mentions';
import { NO_DAY, RecordLayout } from './numbered-rows';
import { sortRecords } from './sort-records';

/** Lies in memory as `RecordSorter` writes it. */
@unmanaged
export class Expansion {
  layout!: RecordLayout;
  /** The values of cell `i` lie from `starts[i]` up to `starts[i + 1]`. */
  starts!: usize;
  values!: usize;
  /** By patient, a byte. */
  unwanted!: usize;
  /** The bin of each day from the first on. With none, records stay whole; with them, they are a patient, a bag and a value. */
  bins!: usize;
  firstDay!: i32;
  /** Where the sorted records are to become a block of bags: each thread's tally, and its bytes. */
  tallies!: usize;
  tallyBytes!: u32;
}

/** Gives the end of what it wrote. Bags leave out what was known from `until` on. */
export function expandRecords(expansion: Expansion, at: usize, end: usize, out: usize, until: f64): usize {
  const layout = expansion.layout, bins = expansion.bins, values = expansion.values; // prettier-ignore
  const bytes = layout.bytes, knownAt = layout.knownAt ? layout.knownAt : 4; // prettier-ignore
  const outBytes: u32 = bins ? 12 : bytes;
  for (; at < end; at += bytes) {
    const patient = load<u32>(at);
    if (load<u8>(expansion.unwanted + patient)) continue;
    let when = load<i32>(at, 4);
    if (bins) {
      if (f64(load<i32>(at + knownAt)) >= until) continue;
      if (layout.encounter) when = load<i32>(at + layout.encounter);
      else when = when == NO_DAY ? 0 : load<i32>(bins + (when - expansion.firstDay) * 4);
    }
    const starts = expansion.starts + load<u32>(at, 8) * 4;
    for (let value = load<u32>(starts), last = load<u32>(starts, 4); value < last; value++, out += outBytes) {
      store<u32>(out, patient);
      store<i32>(out, when, 4);
      store<u32>(out, load<u32>(values + value * 4), 8);
      for (let i: u32 = 12; i < outBytes; i += 4) store<u32>(out + i, load<u32>(at + i));
    }
  }
  return out;
}

/**
 * A list is four words: its address, that of as much spare room, its bytes and the address of what it is made from.
 * A block goes in the spare room, and the number of its bags in the last word.
 */
// prettier-ignore
export function sortExpandedTask(
  task: u32, scratch: usize, expansion: Expansion, until: f64, lists: usize, words: u32, keys: u32,
): void {
  const list = lists + task * 16;
  const from = load<u32>(list, 12);
  const end = expandRecords(expansion, from, from + load<u32>(list, 8), load<u32>(list), until);
  store<u32>(list, u32(end) - load<u32>(list), 8);
  sortRecords(list, words, keys, scratch);
  if (!expansion.tallies) return;
  const tally = ownStretch(scratch, expansion.tallies, expansion.tallyBytes);
  store<u32>(list, makeBags(load<u32>(list), load<u32>(list) + load<u32>(list, 8), load<u32>(list, 4), tally), 12);
}
