// Gives each distinct value a number, on any number of threads at once. Which number depends on their timing.
//
// A value is one or more cells, and an entry is its last cell with the number of those before: that parent, the
// cell's length, its own number, its step, then its bytes, padded with zeros to a multiple of 8. The slots are an
// open hash table of entries' addresses. A thread that loses a race leaves an entry that no row has.

export const FULL: u32 = u32.MAX_VALUE;

function wordAt(at: usize, bytesLeft: u32): u64 {
  return load<u64>(at) & select<u64>(-1, (u64(1) << (u64(bytesLeft) * 8)) - 1, bytesLeft >= 8);
}

/** Lies in memory as `RowCoder` writes it. */
@unmanaged
export class Dictionary {
  slots!: usize;
  slotMask!: u32;
  /** Once either is reached, it is full. */
  mostEntries!: u32;
  lastEntry!: usize;
  entries!: u32;
  entriesEnd!: usize;

  @inline static firstSlot(parent: u32, cell: usize, length: u32): u32 {
    let hash = (wordAt(cell, length) ^ (u64(parent) * 0xc2b2ae3d27d4eb4f)) * 0x9e3779b97f4a7c15;
    for (let i: u32 = 8; i < length; i += 8)
      hash = (rotl(hash, 29) ^ wordAt(cell + i, length - i)) * 0x9e3779b97f4a7c15;
    return u32(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 36);
  }

  @inline numberOf(parent: u32, step: u32, cell: usize, length: u32): u32 {
    const head = u64(parent) | (u64(length) << 32);
    let own: usize = 0;
    for (let slot = Dictionary.firstSlot(parent, cell, length); ; slot++) {
      const place = this.slots + (slot & this.slotMask) * 4;
      let entry: usize = atomic.load<u32>(place);
      if (!entry) {
        if (!own) own = addEntry(this, head, step, cell, length);
        if (!own) return FULL;
        entry = atomic.cmpxchg<u32>(place, 0, u32(own));
        if (!entry) return load<u32>(own, 8);
      }
      if (load<u64>(entry) != head) continue;
      let i: u32 = 0;
      while (i < length && load<u64>(entry + i, 16) == wordAt(cell + i, length - i)) i += 8;
      if (i >= length) return load<u32>(entry, 8);
    }
    return unreachable();
  }
}

export function addEntry(dictionary: Dictionary, head: u64, step: u32, cell: usize, length: u32): usize {
  if (dictionary.entries >= dictionary.mostEntries || dictionary.entriesEnd >= dictionary.lastEntry) return 0;
  const at = changetype<usize>(dictionary);
  const entry: usize = atomic.add<u32>(at + offsetof<Dictionary>('entriesEnd'), 16 + ((length + 7) & ~7));
  store<u64>(entry, head);
  store<u32>(entry, atomic.add<u32>(at + offsetof<Dictionary>('entries'), 1), 8);
  store<u32>(entry, step, 12);
  for (let i: u32 = 0; i < length; i += 8) store<u64>(entry + i, wordAt(cell + i, length - i), 16);
  return entry;
}

/** Puts the entries from `entry` on into slots that are empty. */
export function fillSlots(dictionary: Dictionary, entry: usize): void {
  for (; entry < dictionary.entriesEnd; entry += 16 + ((load<u32>(entry, 4) + 7) & ~7)) {
    let slot = Dictionary.firstSlot(load<u32>(entry), entry + 16, load<u32>(entry, 4));
    while (load<u32>(dictionary.slots + (slot & dictionary.slotMask) * 4)) slot++;
    store<u32>(dictionary.slots + (slot & dictionary.slotMask) * 4, entry);
  }
}
