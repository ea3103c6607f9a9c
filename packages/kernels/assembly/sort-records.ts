// Sorts records of three or more 32-bit integers by radix. The scratch memory holds a digit's counts.

/** The least and the greatest of one word of the records, in the low and the high half. */
export function rangeOf(at: usize, end: usize, recordBytes: u32): u64 {
  let least = i32.MAX_VALUE;
  let greatest = i32.MIN_VALUE;
  for (; at < end; at += recordBytes) {
    least = min(least, load<i32>(at));
    greatest = max(greatest, load<i32>(at));
  }
  return u64(u32(least)) | (u64(u32(greatest)) << 32);
}

/** Moves the records into the order of one digit, and otherwise keeps their order. */
// prettier-ignore
export function sortByDigit(
  from: usize, to: usize, bytes: u32, recordBytes: u32, keyAt: u32, least: u32, shift: u32, bits: u32, places: usize,
): void {
  const mask = (1 << bits) - 1;
  memory.fill(places, 0, 4 << bits);
  for (let at = from; at < from + bytes; at += recordBytes) {
    const place = places + (((load<u32>(at + keyAt) - least) >> shift) & mask) * 4;
    store<u32>(place, load<u32>(place) + recordBytes);
  }
  for (let place = places; place < places + (4 << bits); place += 4) {
    const taken = load<u32>(place);
    store<u32>(place, to);
    to += taken;
  }
  for (let at = from; at < from + bytes; at += recordBytes) {
    const place = places + (((load<u32>(at + keyAt) - least) >> shift) & mask) * 4;
    const target: usize = load<u32>(place);
    store<u32>(place, target + recordBytes);
    store<u64>(target, load<u64>(at));
    store<u32>(target, load<u32>(at, 8), 8);
    for (let i: u32 = 12; i < recordBytes; i += 4) store<u32>(target + i, load<u32>(at + i));
  }
}

/** A list starts with three words: its address, that of as much spare room, and its bytes. The first two may change places. */
export function sortRecords(list: usize, words: u32, keys: u32, scratch: usize): void {
  const bytes = load<u32>(list, 8);
  for (let key = keys; bytes > 0 && key-- > 0;) {
    const range = rangeOf(load<u32>(list) + key * 4, load<u32>(list) + bytes, words * 4);
    const bits: u32 = 32 - clz(u32(range >> 32) - u32(range));
    const digit = bits > 16 ? (bits + 1) / 2 : bits;
    for (let shift: u32 = 0; shift < bits; shift += digit) {
      const from = load<u32>(list);
      const to = load<u32>(list, 4);
      sortByDigit(from, to, bytes, words * 4, key * 4, u32(range), shift, digit, scratch);
      store<u32>(list, to);
      store<u32>(list, from, 4);
    }
  }
}
