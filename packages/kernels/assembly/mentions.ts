// Finds each concept's mentions in a batch of bags, so that a thread can own a row of pairs and fill it in the
// order of the bags. The batch is indexed in pieces, a task each, whose cuts change no result.
//
// A bag becomes a place for each of its concepts: 4 bytes for the concept, and 4 for a note, which is at first the
// patient plus one. A pair belongs to the row of its higher id. So a set is sorted, a mention's context is the places
// before its own, and the first place is no mention: its note is the size of the set. In a sequence, the context is
// the window, and holds concepts that the row must ignore.

export const PLACE: u32 = 8;

/** Lies in memory as `MentionIndex` writes it. */
@unmanaged
export class Batch {
  pieces!: u32;
  rows!: u32;
  /** 0 for sets. */
  window!: u32;
  offsets!: usize;
  patients!: usize;
  places!: usize;
  /** For each piece, `rows + 2` positions in `mentions`. The first is also that of its first place. */
  starts!: usize;
  /** The address of each mention's place. Until a piece is indexed, its bags' concepts lie here. */
  mentions!: usize;
  /** For each mention: in sets, the places before it, as u16; in sequences, the start and end of its bag. */
  reaches!: usize;

  @inline startsOf(piece: u32, row: u32): usize {
    return this.starts + (piece * (this.rows + 2) + row) * 4;
  }

  /** The commonest concepts come first, so the first tasks get the fewest rows. */
  @inline firstRowOf(task: u32, tasks: u32): u32 {
    return u32((u64(this.rows) * task * task) / (u64(tasks) * tasks));
  }
}

/** Writes a set's places in order of id. A concept's rank is the number of lower ones, which takes no branch. */
export function placeSet(first: usize, end: usize, places: usize, patient: u32): void {
  const last = first + ((end - first - 4) & ~15);
  const isInside = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(i32(end - last)));
  const lastFour = v128.bitselect(v128.load(last), i32x4.splat(i32.MAX_VALUE), isInside);
  for (let at = first; at < end; at += 4) {
    const own = v128.load32_splat(at);
    let rank = popcnt(i32x4.bitmask(i32x4.lt_s(lastFour, own)));
    for (let four = first; four < last; four += 16)
      rank += popcnt(i32x4.bitmask(i32x4.lt_s(v128.load(four), own)));
    store<u64>(places + rank * PLACE, u64(load<u32>(at)) | (u64(patient) << 32));
  }
  store<u32>(places, (end - first) / 4, 4);
}

export function placeBags(batch: Batch, bag: u32, endBag: u32, starts: usize): void {
  const concepts = batch.mentions, places = batch.places, isSet = u32(batch.window == 0); // prettier-ignore
  for (; bag < endBag; bag++) {
    const first = load<u32>(batch.offsets + bag * 4), end = load<u32>(batch.offsets + bag * 4, 4); // prettier-ignore
    const patient = load<u32>(batch.patients + bag * 4) + 1;
    if (first == end) continue;
    if (isSet) {
      placeSet(concepts + first * 4, concepts + end * 4, places + first * PLACE, patient);
      const count = starts + load<u32>(places + first * PLACE) * 4;
      store<u32>(count, load<u32>(count, 8) - 1, 8);
    } else {
      for (let at = first; at < end; at++)
        store<u64>(places + at * PLACE, u64(load<u32>(concepts + at * 4)) | (u64(patient) << 32));
    }
  }
}

export function countConcepts(at: usize, end: usize, starts: usize): void {
  for (; at < end; at += 4) {
    const count = starts + load<u32>(at) * 4;
    store<u32>(count, load<u32>(count, 8) + 1, 8);
  }
}

export function listMentions(batch: Batch, bag: u32, endBag: u32, starts: usize): void {
  const mentions = batch.mentions, reaches = batch.reaches, isSet = u32(batch.window == 0); // prettier-ignore
  for (; bag < endBag; bag++) {
    const first = batch.places + load<u32>(batch.offsets + bag * 4) * PLACE;
    const end = batch.places + load<u32>(batch.offsets + bag * 4, 4) * PLACE;
    for (let place = first + isSet * PLACE; place < end; place += PLACE) {
      const next = starts + load<u32>(place) * 4;
      const mention = load<u32>(next, 4);
      store<u32>(next, mention + 1, 4);
      store<u32>(mentions + mention * 4, place);
      if (isSet) store<u16>(reaches + mention * 2, u32(place - first) / PLACE);
      else store<u64>(reaches + mention * 8, u64(first) | (u64(end) << 32));
    }
  }
}

/** The bags from `firstBag` up to `endBag` become so many pieces, from `firstPiece` on. */
// prettier-ignore
export function indexMentionsTask(
  task: u32, _scratch: usize, tasks: u32, batch: Batch, firstPiece: u32, firstBag: u32, endBag: u32,
): void {
  const bags = u64(endBag - firstBag);
  const first = firstBag + u32((bags * task) / tasks), end = firstBag + u32((bags * (task + 1)) / tasks);
  const starts = batch.startsOf(firstPiece + task, 0);
  const firstPlace = load<u32>(batch.offsets + first * 4);
  // A row's count waits two words on, and its cursor one, so that each ends as the next row's start.
  memory.fill(starts, 0, (batch.rows + 2) * 4);
  countConcepts(batch.mentions + firstPlace * 4, batch.mentions + load<u32>(batch.offsets + end * 4) * 4, starts);
  for (let bag = first; bag < end; bag += BAGS_AT_ONCE) placeBags(batch, bag, min(end, bag + BAGS_AT_ONCE), starts);
  for (let row: u32 = 0, sum = firstPlace; row < batch.rows + 2; row++) {
    sum += load<u32>(starts + row * 4);
    store<u32>(starts + row * 4, sum);
  }
  for (let bag = first; bag < end; bag += BAGS_AT_ONCE) listMentions(batch, bag, min(end, bag + BAGS_AT_ONCE), starts);
}

/** V8 optimises a function only between calls to it. */
const BAGS_AT_ONCE: u32 = 4096;

/** The calling thread's own among equal stretches of memory. Scratch memories lie a megabyte apart. */
export function ownStretch(scratch: usize, stretches: usize, bytes: u32): usize {
  return stretches + (scratch >> 20) * bytes;
}
