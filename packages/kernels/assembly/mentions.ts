// Finds each concept's mentions in a batch of bags, so that a thread can own a row of pairs and fill it in the
// order of the bags. The batch is indexed in pieces, a task each, whose cuts change no result.
//
// A packed bag: its size, its patient plus one, its concepts. All are 32-bit, and most lie in one cache line.

/** Lies in memory as `MentionIndex` writes it. */
@unmanaged
export class Batch {
  pieces!: u32;
  bags!: u32;
  firstRow!: u32;
  rows!: u32;
  window!: u32;
  offsets!: usize;
  patients!: usize;
  concepts!: usize;
  packed!: usize;
  /** For each piece, `rows + 3` positions in `mentions`. Concepts outside the rows share one last row. */
  starts!: usize;
  /** The address of each mention's packed bag and, in sequences, of its place there. */
  mentions!: usize;
  places!: usize;

  @inline startsOf(piece: u32, row: u32): usize {
    return this.starts + (piece * (this.rows + 3) + row - this.firstRow) * 4;
  }

  /** The commonest concepts come first, so the first tasks get the fewest rows. */
  @inline firstRowOf(task: u32, tasks: u32): u32 {
    return this.firstRow + u32((u64(this.rows) * task * task) / (u64(tasks) * tasks));
  }

  /** Where the mention's context starts: at the start of its bag or window. */
  @inline from(mention: u32, bag: usize): usize {
    if (!this.places) return bag + 8;
    const place = load<u32>(this.places + mention * 4);
    return place - min<u32>(place - u32(bag) - 8, this.window * 4);
  }

  @inline to(mention: u32, bag: usize): usize {
    const end = bag + 8 + load<u32>(bag) * 4;
    if (!this.places) return end;
    const next = load<u32>(this.places + mention * 4) + 4;
    return next + min<u32>(u32(end - next), this.window * 4);
  }
}

export const FETCHED_AT_ONCE: u32 = 32;

/** Reads some mentions' bags in a loop with no branch to mispredict, so that their cache misses overlap. */
export function fetchBags(batch: Batch, mention: u32, end: u32, scratch: usize): void {
  const mentions = batch.mentions;
  let sum: u32 = 0;
  for (; mention < end; mention++) {
    const bag = load<u32>(mentions + mention * 4);
    sum += load<u32>(bag) + load<u32>(bag, 40);
  }
  store<u32>(scratch, sum);
}

export function indexMentionsTask(task: u32, _scratch: usize, batch: Batch): void {
  const firstBag = u32((u64(batch.bags) * task) / batch.pieces);
  const endBag = u32((u64(batch.bags) * (task + 1)) / batch.pieces);
  const offsets = batch.offsets, concepts = batch.concepts, mentions = batch.mentions, places = batch.places; // prettier-ignore
  const firstRow = batch.firstRow;
  const rows = batch.rows;
  const starts = batch.startsOf(task, firstRow);
  let at = load<u32>(offsets + firstBag * 4);

  memory.fill(starts, 0, (rows + 3) * 4);
  for (let i = at, end = load<u32>(offsets + endBag * 4); i < end; i++) {
    const slot = starts + min(load<u32>(concepts + i * 4) - firstRow, rows) * 4;
    store<u32>(slot, load<u32>(slot, 8) + 1, 8);
  }
  for (let row: u32 = 0, sum = at; row < rows + 3; row++) {
    sum += load<u32>(starts + row * 4);
    store<u32>(starts + row * 4, sum);
  }
  for (let i = firstBag; i < endBag; i++) {
    const end = load<u32>(offsets + i * 4, 4);
    const bag = batch.packed + (at + 2 * i) * 4;
    store<u32>(bag, end - at);
    store<u32>(bag, load<u32>(batch.patients + i * 4) + 1, 4);
    for (let place = bag + 8; at < end; at++, place += 4) {
      const concept = load<u32>(concepts + at * 4);
      const slot = starts + min(concept - firstRow, rows) * 4;
      const mention = load<u32>(slot, 4);
      store<u32>(slot, mention + 1, 4);
      store<u32>(place, concept);
      store<u32>(mentions + mention * 4, bag);
      if (places) store<u32>(places + mention * 4, place);
    }
  }
}

/** The calling thread's own among equal stretches of memory. Scratch memories lie a megabyte apart. */
export function ownStretch(scratch: usize, stretches: usize, bytes: u32): usize {
  return stretches + (scratch >> 20) * bytes;
}
