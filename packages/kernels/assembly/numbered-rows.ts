// Passes over rows of numbers, which stand for the distinct values of a table's terms. The patient comes first in a
// row, so a place of 0 means that a table lacks the term. The fields of codes come last.

export const NO_DAY: i32 = i32.MAX_VALUE;
const NO_CELL: i32 = -1;

/** Lies in memory as `loadTable` writes it. Places are in bytes. */
@unmanaged
export class NumberedRows {
  rowBytes!: u32;
  firstField!: u32;
  date!: u32;
  known!: u32;
  dateTime!: u32;
  knownTime!: u32;
  encounter!: u32;
  /** The verdict of a row that is read. The reasons to leave one out are less. */
  kept!: u32;
  /** The first field that can leave a row out, or the row's end if one of them always has a code. */
  firstTestedField!: u32;
  /** A list of the other places that can. */
  tested!: usize;
  testedEnd!: usize;
  /** By number: a byte, and an i32. */
  verdicts!: usize;
  meanings!: usize;

  @inline meaningAt(place: usize): i32 {
    return load<i32>(this.meanings + load<u32>(place) * 4);
  }

  /** One field with a code keeps a row, and then one other term can still leave it out. */
  @inline verdictOf(row: usize): u32 {
    let verdict = select<u32>(0, this.kept, this.firstTestedField < this.rowBytes);
    for (let place = this.firstTestedField; place < this.rowBytes; place += 4)
      verdict = max<u32>(verdict, load<u8>(this.verdicts + load<u32>(row + place)));
    for (let at = this.tested; at < this.testedEnd; at += 4)
      verdict = min<u32>(verdict, load<u8>(this.verdicts + load<u32>(row + load<u32>(at))));
    return verdict;
  }

  @inline dayOf(row: usize): i32 {
    return this.date ? this.meaningAt(row + this.date) : NO_DAY;
  }

  @inline isUndated(day: i32): bool {
    return day == NO_DAY && this.date != 0;
  }

  /** Nothing is known before it happens. */
  @inline knownAtOf(row: usize, day: i32): i32 {
    return this.known ? max(day, this.meaningAt(row + this.known)) : day;
  }

  @inline knownTimeOf(row: usize, day: i32): i32 {
    if (!this.dateTime) return NO_DAY;
    const time = this.meaningAt(row + this.dateTime);
    if (!this.known) return time;
    const onRecord = this.meaningAt(row + this.known);
    const recorded = this.meaningAt(row + this.knownTime);
    return onRecord < day || (onRecord == day && recorded < time && time != NO_DAY) ? time : recorded;
  }

  /** Where a task's share of some rows starts. */
  @inline shareOf(task: u32, tasks: u32, rows: usize, count: u32): usize {
    return rows + u32((u64(count) * task) / tasks) * this.rowBytes;
  }
}

/** What one task has counted. Lies in memory as `RowTally` writes it, and `RowCounts` describes the first three. */
@unmanaged
export class Tally {
  verdicts!: usize;
  uses!: usize;
  unseen!: usize;
  /** A list of the numbers whose stamp rose: twice the number, plus 1 unless its row is filtered out. */
  met!: usize;
  metEnd!: usize;
}

/** Tasks may race for a stamp, and then a number is listed twice. */
// prettier-ignore
export function tallyRowsTask(
  task: u32, _scratch: usize, tasks: u32, table: NumberedRows, rows: usize, count: u32, tallies: usize,
  isHeld: usize, until: f64, stamps: usize, stamped: u32, stamp: u32, filtered: u32,
): void {
  const tally = changetype<Tally>(tallies + task * 64);
  const uses = tally.uses, rowBytes = table.rowBytes;
  let met = tally.met;
  let kept: u32 = 0;
  for (let row = table.shareOf(task, tasks, rows, count), end = table.shareOf(task + 1, tasks, rows, count); row < end; row += rowBytes) {
    const verdict = table.verdictOf(row);
    const number = load<u32>(row + stamped), isWanted = u32(verdict != filtered);
    if (load<u32>(stamps + number * 4) < stamp + isWanted) {
      store<u32>(stamps + number * 4, stamp + isWanted);
      store<u32>(met, 2 * number + isWanted);
      met += 4;
    }
    if (verdict != table.kept) {
      increase(tally.verdicts, verdict, 1);
      continue;
    }
    kept++;
    const day = table.dayOf(row);
    if (table.isUndated(day)) continue;
    if (table.date) increase(uses, load<u32>(row + table.date), 1);
    if (table.known) increase(uses, load<u32>(row + table.known), 1);
    const isUnseen = load<u8>(isHeld + load<u32>(row)) | u8(f64(table.knownAtOf(row, day)) >= until);
    let filled: u32 = 0;
    for (let place = row + table.firstField; place < row + rowBytes; place += 4) {
      const isFilled = u32(table.meaningAt(place) != NO_CELL);
      filled += isFilled;
      increase(uses, load<u32>(place), isFilled);
      if (isUnseen) increase(tally.unseen, load<u32>(place), isFilled);
    }
    increase(uses, load<u32>(row), filled);
  }
  increase(tally.verdicts, table.kept, kept);
  tally.metEnd = met;
}

function increase(counts: usize, at: u32, by: u32): void {
  store<u32>(counts + at * 4, load<u32>(counts + at * 4) + by);
}

/** Where a record has what only some sources need, in bytes, or 0. It starts with a patient, a day and a cell. */
@unmanaged
export class RecordLayout {
  bytes!: u32;
  encounter!: u32;
  knownAt!: u32;
  knownTime!: u32;
}

/**
 * Deals a record for each filled cell to its patient's partition. Each task has a cursor for each partition. A first
 * round, with no `out`, only moves them on from 0; and once `placeRecordsTask` has added them up, a second writes.
 */
// prettier-ignore
export function dealRowsTask(
  task: u32, _scratch: usize, tasks: u32, table: NumberedRows, rows: usize, count: u32,
  layout: RecordLayout, partitionOf: usize, cursors: usize, stride: u32, out: usize,
): void {
  const rowBytes = table.rowBytes, bytes = layout.bytes;
  cursors += task * stride;
  if (!out) memory.fill(cursors, 0, stride);
  for (let row = table.shareOf(task, tasks, rows, count), end = table.shareOf(task + 1, tasks, rows, count); row < end; row += rowBytes) {
    const day = table.dayOf(row);
    if (table.verdictOf(row) != table.kept || table.isUndated(day)) continue;
    const patient = table.meaningAt(row);
    const cursor = cursors + u32(load<u16>(partitionOf + patient * 2)) * 4;
    let at = load<u32>(cursor);
    for (let place = row + table.firstField; place < row + rowBytes; place += 4) {
      const cell = table.meaningAt(place);
      if (cell == NO_CELL) continue;
      const record = out + at;
      at += bytes;
      if (!out) continue;
      store<i32>(record, patient);
      store<i32>(record, day, 4);
      store<i32>(record, cell, 8);
      if (bytes == 12) continue;
      if (layout.encounter) store<i32>(record + layout.encounter, table.encounter ? table.meaningAt(row + table.encounter) : NO_DAY);
      if (layout.knownAt) store<i32>(record + layout.knownAt, table.knownAtOf(row, day));
      if (layout.knownTime) store<i32>(record + layout.knownTime, table.knownTimeOf(row, day));
    }
    store<u32>(cursor, at);
  }
}

/** Turns the tasks' sizes into places, partition after partition, and notes the word at which each partition ends. */
// prettier-ignore
export function placeRecordsTask(
  _task: u32, _scratch: usize, tasks: u32, cursors: usize, stride: u32, partitions: u32, ends: usize,
): void {
  for (let partition: u32 = 0, at: u32 = 0; partition < partitions; partition++) {
    for (let cursor = cursors + partition * 4; cursor < cursors + tasks * stride; cursor += stride) {
      const size = load<u32>(cursor);
      store<u32>(cursor, at);
      at += size;
    }
    store<u32>(ends + partition * 4, at / 4);
  }
}
