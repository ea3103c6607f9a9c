// Gives each distinct value a number, on any number of threads at once. Which number depends on their timing.
//
// A value is one or more cells, and an entry is its last cell with the number of those before: that parent, the
// cell's length, its own number, its step, then its bytes, padded with zeros to 16 or a multiple of it. The slots are
// an open hash table of entries' addresses. A thread that loses a race leaves an entry that no row has.

export const FULL: u32 = u32.MAX_VALUE;

/** Sixteen bytes of ones, and then sixteen of zeros. */
const MASKS = memory.data<i64>([-1, -1, 0, 0], 32);

/** Up to 16 bytes, and zeros after them. Most cells are one such piece, and take no branch that depends on their length. */
function pieceAt(at: usize, bytesLeft: u32): v128 {
  return v128.and(v128.load(at), v128.load(MASKS + 16 - min<u32>(bytesLeft, 16)));
}

function mix(hash: u64, piece: v128): u64 {
  const sum = (hash ^ i64x2.extract_lane(piece, 0)) * 0x9e3779b97f4a7c15 + i64x2.extract_lane(piece, 1);
  return (sum ^ (sum >> 32)) * 0xc2b2ae3d27d4eb4f;
}

function firstHash(parent: u32, piece: v128): u64 {
  return mix(u64(parent) * 0x6659fd93, piece);
}

function firstSlot(parent: u32, cell: usize, length: u32): u32 {
  let hash = firstHash(parent, pieceAt(cell, length));
  for (let i: u32 = 16; i < length; i += 16) hash = mix(hash ^ (hash >> 32), pieceAt(cell + i, length - i));
  return u32(hash >> 36);
}

function entryBytes(length: u32): u32 {
  return 16 + max<u32>(16, (length + 15) & ~15);
}

/** Lies in memory as `Dictionary` of src/dictionary.ts writes it. */
@unmanaged
export class Dictionary {
  slots!: usize;
  slotMask!: u32;
  /** Once either is reached, it is full. */
  mostEntries!: u32;
  lastEntry!: usize;
  entries!: u32;
  entriesEnd!: usize;
}

/**
 * Goes through cells, each a start and a length, with their parents. While a cell is short and in its first slot, as
 * most are, its number takes the parent's place. It gives the place at which it stopped.
 */
// prettier-ignore
export function findShort(dictionary: Dictionary, cell: usize, cellStride: u32, number: usize, stride: u32, end: usize): usize {
  const slots = dictionary.slots, slotMask = dictionary.slotMask;
  for (; number < end; number += stride, cell += cellStride) {
    const parent = load<u32>(number), length = load<u32>(cell, 4);
    if (length > 16) break;
    const piece = v128.and(v128.load(load<u32>(cell)), v128.load(16 - length, MASKS));
    const entry: usize = load<u32>(slots + (u32(firstHash(parent, piece) >> 36) & slotMask) * 4);
    if (!entry) break;
    if ((load<u32>(entry) ^ parent) | (load<u32>(entry, 4) ^ length)) break;
    if (v128.any_true(v128.xor(v128.load(entry, 16), piece))) break;
    store<u32>(number, load<u32>(entry, 8));
  }
  return number;
}

export function findOrAdd(dictionary: Dictionary, parent: u32, step: u32, cell: usize, length: u32): u32 {
  const head = u64(parent) | (u64(length) << 32);
  let own: usize = 0;
  for (let slot = firstSlot(parent, cell, length); ; slot++) {
    const place = dictionary.slots + (slot & dictionary.slotMask) * 4;
    let entry: usize = atomic.load<u32>(place);
    if (!entry) {
      if (!own) own = addEntry(dictionary, head, step, cell, length);
      if (!own) return FULL;
      entry = atomic.cmpxchg<u32>(place, 0, u32(own));
      if (!entry) return load<u32>(own, 8);
    }
    if (load<u64>(entry) != head) continue;
    let i: u32 = 0;
    while (i < length && !v128.any_true(v128.xor(v128.load(entry + i, 16), pieceAt(cell + i, length - i))))
      i += 16;
    if (i >= length) return load<u32>(entry, 8);
  }
  return unreachable();
}

function addEntry(dictionary: Dictionary, head: u64, step: u32, cell: usize, length: u32): usize {
  if (dictionary.entries >= dictionary.mostEntries || dictionary.entriesEnd >= dictionary.lastEntry) return 0;
  const at = changetype<usize>(dictionary);
  const entry: usize = atomic.add<u32>(at + offsetof<Dictionary>('entriesEnd'), entryBytes(length));
  store<u64>(entry, head);
  store<u32>(entry, atomic.add<u32>(at + offsetof<Dictionary>('entries'), 1), 8);
  store<u32>(entry, step, 12);
  for (let i: u32 = 0; i < entryBytes(length) - 16; i += 16)
    v128.store(entry + i, pieceAt(cell + i, length - i), 16);
  return entry;
}

/** Puts the entries from `entry` on into slots that are empty. */
export function fillSlots(dictionary: Dictionary, entry: usize): void {
  for (; entry < dictionary.entriesEnd; entry += entryBytes(load<u32>(entry, 4))) {
    let slot = firstSlot(load<u32>(entry), entry + 16, load<u32>(entry, 4));
    while (load<u32>(dictionary.slots + (slot & dictionary.slotMask) * 4)) slot++;
    store<u32>(dictionary.slots + (slot & dictionary.slotMask) * 4, entry);
  }
}
