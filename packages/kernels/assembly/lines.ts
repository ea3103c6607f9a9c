// Reads the lines of a delimited file that need no judgement, and stops at the first that does. The text must end
// in a line feed.
//
// The dictionary of cells is an open hash table of addresses. An entry holds its length, its number and its bytes,
// padded with zeros to a multiple of 8.

const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;

/** Lies in memory as `SimpleLines` writes it. */
@unmanaged
export class Lines {
  delimiter!: u32;
  /** 0 where there is none. */
  quote!: u32;
  cells!: u32;
  /** Lines or rows that the last call read. */
  count!: u32;
  /** For each cell, where its column of numbers lies, or 0. */
  outputs!: usize;
  slots!: usize;
  slotMask!: u32;
  entries!: u32;
  entriesEnd!: usize;

  /** A bit for each of 16 bytes that is the delimiter, the quote, a line end or NUL, or is not ASCII. */
  @inline static marksAt(at: usize, delimiter: u32, quote: u32): u32 {
    const bytes = v128.load(at);
    const ends = v128.or(marks(bytes, LINE_FEED), marks(bytes, RETURN));
    const others = v128.or(marks(bytes, quote), i8x16.le_s(bytes, i8x16.splat(0)));
    return i8x16.bitmask(v128.or(v128.or(ends, others), marks(bytes, delimiter)));
  }

  @inline static wordAt(at: usize, bytesLeft: u32): u64 {
    return load<u64>(at) & select<u64>(-1, (u64(1) << (u64(bytesLeft) * 8)) - 1, bytesLeft >= 8);
  }

  @inline numberOf(cell: usize, length: u32): u32 {
    let hash: u64 = 0;
    for (let i: u32 = 0; i < length; i += 8)
      hash = (rotl(hash, 29) ^ Lines.wordAt(cell + i, length - i)) * 0x9e3779b97f4a7c15;
    let slot = u32(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 40) & this.slotMask;
    let entry: usize = load<u32>(this.slots + slot * 4);
    while (entry) {
      if (load<u32>(entry) == length) {
        let i: u32 = 0;
        while (i < length && load<u64>(entry + i, 8) == Lines.wordAt(cell + i, length - i)) i += 8;
        if (i >= length) return load<u32>(entry, 4);
      }
      slot = (slot + 1) & this.slotMask;
      entry = load<u32>(this.slots + slot * 4);
    }
    entry = this.entriesEnd;
    store<u32>(this.slots + slot * 4, entry);
    store<u32>(entry, length);
    store<u32>(entry, this.entries, 4);
    for (let i: u32 = 0; i < length; i += 8) store<u64>(entry + i, Lines.wordAt(cell + i, length - i), 8);
    this.entriesEnd = entry + 8 + ((length + 7) & ~7);
    return this.entries++;
  }
}

function marks(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** Passes over lines that have the right number of cells, start with a filled one and hold no quote or NUL. */
export function skipWholeLines(lines: Lines, at: usize, end: usize): usize {
  const delimiter = lines.delimiter;
  const quote = lines.quote;
  let count: u32 = 0;
  while (at < end && load<u8>(at) > 32 && load<u8>(at) != delimiter) {
    let cells: u32 = 1;
    let stop = at;
    for (let stops = 0; !stops;) {
      const bytes = v128.load(stop);
      const ends = v128.or(marks(bytes, LINE_FEED), marks(bytes, RETURN));
      stops = i8x16.bitmask(v128.or(ends, v128.or(marks(bytes, quote), marks(bytes, 0))));
      cells += popcnt(i8x16.bitmask(marks(bytes, delimiter)) & ((stops & -stops) - 1));
      stop += ctz(stops | 0x10000);
    }
    if (load<u8>(stop) == RETURN) stop++;
    if (load<u8>(stop) != LINE_FEED || cells != lines.cells) break;
    at = stop + 1;
    count++;
  }
  lines.count = count;
  return at;
}

/** Numbers the cells of lines that are ASCII and have the right number of cells, with quotes only around whole ones. */
export function numberCells(lines: Lines, at: usize, end: usize, mostRows: u32): usize {
  const delimiter = lines.delimiter;
  const quote = lines.quote;
  const last = lines.cells - 1;
  let rows: u32 = 0;
  for (; at < end && rows < mostRows; rows++) {
    let start = at;
    let base = at - 16;
    let found: u32 = 0;
    let quotes: u32 = 0;
    let cell: u32 = 0;
    while (cell <= last) {
      while (!found) found = Lines.marksAt((base += 16), delimiter, quote);
      let stop = base + ctz(found);
      found &= found - 1;
      let length = u32(stop - start);
      if (quote && load<u8>(stop) == quote) {
        quotes++;
        continue;
      }
      if (quotes) {
        if (quotes != 2 || load<u8>(start) != quote || load<u8>(stop - 1) != quote) break;
        start++;
        length -= 2;
        quotes = 0;
      }
      if (cell == last && load<u8>(stop) == RETURN) stop++;
      if (load<u8>(stop) != (cell == last ? u32(LINE_FEED) : delimiter)) break;
      const output = load<u32>(lines.outputs + cell * 4);
      if (output) store<u32>(output + rows * 4, lines.numberOf(start, length));
      start = stop + 1;
      cell++;
    }
    if (cell <= last) break;
    at = start;
  }
  lines.count = rows;
  return at;
}
