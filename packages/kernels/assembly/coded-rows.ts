// Turns rows of text into rows of numbers, one for each field. A field is one or more cells.
//
// A plan has a step for each of those cells, of two words: the cell's place in the row, and its flags. Rows go in groups,
// a step at a time, so that their searches of the dictionary overlap. The thread's scratch memory lists cells, each as
// a start and a length: first a group's dates without their times, and then all the cells of each of its rows.

import { Dictionary, findOrAdd, findShort, FULL } from './dictionary';

const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;
const HYPHEN: u8 = 45;
const COLON: u8 = 58;
const LETTER_T: u8 = 84;

/** Each of the bytes 0, 10 and 13 at its own place. */
const LINE_ENDS = memory.data<u8>([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0, 13, 0, 0], 16);

const ENDS_FIELD: u32 = 1;
/** Of 2010-01-31 08:15 or 1/31/2010 8:15 AM only the day counts, so that there are few distinct values. */
const IS_DATE: u32 = 2;

const MOST_ROWS: u32 = 64;
const CELLS_AT: u32 = MOST_ROWS * 8;

/** Lies in memory as `RowCoder` writes it. */
@unmanaged
export class Plan {
  dictionary!: Dictionary;
  steps!: usize;
  stepCount!: u32;
  rowBytes!: u32;
  /** Cells in a row. The one after the last is always empty. */
  cells!: u32;
  /** Cells from this one on must be empty. */
  columns!: u32;
  delimiter!: u32;
  /** 0 where there is none. */
  quote!: u32;
  /** A cell of the header, by which a repeat of it is suspected: its place, its length and its last 4 bytes. */
  nameCell!: u32;
  nameLength!: u32;
  nameEnd!: u32;

  @inline get listBytes(): u32 {
    return 8 * (this.cells + 1);
  }

  /** Empties the cell after each row's last, and gives the rows in a group. */
  @inline prepare(scratch: usize): u32 {
    const rows = min(MOST_ROWS, 1 + 1024 / max(this.cells, this.stepCount));
    for (let row: u32 = 1; row <= rows; row++) store<u64>(scratch + CELLS_AT + row * this.listBytes - 8, 0);
    return rows;
  }

  /** Whether a line is blank, or has something after the last column. */
  @inline isBlankOrLong(cells: usize): bool {
    for (let cell = this.columns; cell < this.cells; cell++) if (load<u32>(cells + cell * 8, 4)) return true;
    for (const end = cells + this.cells * 8; cells < end; cells += 8)
      if (load<u32>(cells, 4)) if (load<i8>(load<u32>(cells)) > i8(SPACE)) return false;
    return true;
  }

  @inline mayBeHeader(cells: usize): bool {
    const start: usize = load<u32>(cells + this.nameCell * 8);
    const length = load<u32>(cells + this.nameCell * 8, 4);
    const compared = min(this.nameLength, 4);
    const end = load<u32>(start + length - 4) >> (32 - 8 * compared);
    if (end != this.nameEnd) return false;
    return compared > 0 && (length == this.nameLength || load<u8>(start) == SPACE);
  }
}

/** A task's stretch of whole lines, and how far it has got. 64 bytes, as `RowCoder` writes them. */
@unmanaged
export class Stretch {
  at!: usize;
  end!: usize;
  out!: usize;
  outEnd!: usize;
  /** The start, end and number of each line that needs judgement. */
  odd!: usize;
  oddEnd!: usize;
  lines!: u32;
}

function isDigit(at: usize): bool {
  return u32(load<u8>(at)) - 48 < 10;
}

/** The length of a date's day, if a time follows it in one of the usual ways. */
function withoutTime(start: usize, length: u32): u32 {
  const mark = load<u8>(start, 10);
  if (load<u8>(start, 4) == HYPHEN && load<u8>(start, 7) == HYPHEN && (mark == SPACE || mark == LETTER_T))
    return 10;
  let colon: u32 = 0;
  while (colon < length && load<u8>(start + colon) != COLON) colon++;
  if (colon < 4 || colon + 3 > length) return length;
  const at = start + colon;
  if (!isDigit(at - 1) || !isDigit(at + 1) || !isDigit(at + 2)) return length;
  const end = colon - 2 - u32(isDigit(at - 2));
  return load<u8>(start + end) == SPACE && isDigit(start + end - 1) ? end : length;
}

/** A bit for each of 16 bytes that is a delimiter, a quote, a line end or 0. */
function marksIn(at: usize, delimiters: v128, quotes: v128): u32 {
  const bytes = v128.load(at);
  const ends = i8x16.eq(i8x16.swizzle(v128.load(LINE_ENDS), bytes), bytes);
  return i8x16.bitmask(v128.or(ends, v128.or(i8x16.eq(bytes, delimiters), i8x16.eq(bytes, quotes))));
}

/**
 * Lists a line's cells from `cell` up to `end`, and gives the start of the next line. It gives 0 unless the line has
 * that many, with quotes only around whole cells.
 */
export function splitLine(start: usize, cell: usize, end: usize, delimiter: u32, quote: u32): usize {
  const delimiters = i8x16.splat(i8(delimiter)), quoteMarks = i8x16.splat(i8(quote)); // prettier-ignore
  let quotes: u32 = 0;
  for (let base = start; ; base += 48) {
    const later =
      marksIn(base + 16, delimiters, quoteMarks) | (marksIn(base + 32, delimiters, quoteMarks) << 16);
    for (
      let found = u64(marksIn(base, delimiters, quoteMarks)) | (u64(later) << 16);
      found;
      found &= found - 1
    ) {
      const stop = base + u32(ctz(found));
      const mark: u32 = load<u8>(stop);
      let length = u32(stop - start);
      if ((mark ^ delimiter) | quotes) {
        if (mark == quote) {
          if (!quote) return 0;
          quotes++;
          continue;
        }
        if (quotes) {
          if (load<u8>(start) != quote) return 0;
          if (quotes == 1) if (mark == delimiter) continue;
          if (quotes != 2 || load<u8>(stop - 1) != quote) return 0;
          start++;
          length -= 2;
          quotes = 0;
        }
        if (mark != delimiter) {
          store<u32>(cell, start);
          store<u32>(cell, length, 4);
          const last = stop + u32(mark == RETURN);
          return select<usize>(0, last + 1, (load<u8>(last) ^ LINE_FEED) | u32((cell + 8) ^ end));
        }
      }
      store<u32>(cell, start);
      store<u32>(cell, length, 4);
      if ((cell += 8) == end) return 0;
      start = stop + 1;
    }
  }
  return unreachable();
}

/** Codes a group whose cells are listed. False if the dictionary is full. */
export function codeGroup(plan: Plan, rows: u32, scratch: usize, out: usize): bool {
  const dictionary = plan.dictionary, rowBytes = plan.rowBytes; // prettier-ignore
  for (let step: u32 = 0, startsField = true; step < plan.stepCount; step++) {
    const flags = load<u32>(plan.steps + step * 8, 4);
    let cells = scratch + CELLS_AT + load<u32>(plan.steps + step * 8) * 8;
    let stride = plan.listBytes;
    if (flags & IS_DATE) {
      listDays(scratch, cells, stride, rows);
      cells = scratch;
      stride = 8;
    }
    // A cell's parent waits in the output.
    const end = out + rows * rowBytes;
    if (startsField) for (let to = out; to < end; to += rowBytes) store<u32>(to, FULL - step);
    for (let to = out; to < end; to += rowBytes, cells += stride) {
      if (load<u32>(cells, 4) <= 16) {
        const stopped = findShort(dictionary, cells, stride, to, rowBytes, end);
        if (stopped == end) break;
        cells += (u32(stopped - to) / rowBytes) * stride;
        to = stopped;
      }
      store<u32>(to, findOrAdd(dictionary, load<u32>(to), step, load<u32>(cells), load<u32>(cells, 4)));
      if (load<u32>(to) == FULL) return false;
    }
    startsField = (flags & ENDS_FIELD) != 0;
    if (startsField) out += 4;
  }
  return true;
}

export function listDays(to: usize, cell: usize, stride: u32, rows: u32): void {
  for (const end = to + rows * 8; to < end; to += 8, cell += stride) {
    store<u64>(to, load<u64>(cell));
    if (load<u32>(cell, 4) > 10) store<u32>(to, withoutTime(load<u32>(cell), load<u32>(cell, 4)), 4);
  }
}

/** Lists the cells of the plain rows that come next, so many at most, and moves on past them. Gives their number. */
export function splitRows(plan: Plan, stretch: Stretch, cells: usize, most: u32): u32 {
  let at = stretch.at;
  let rows: u32 = 0;
  for (; rows < most; rows++, cells += plan.listBytes) {
    if (at >= stretch.end) break;
    const next = splitLine(at, cells, cells + plan.cells * 8, plan.delimiter, plan.quote);
    if (!next) break;
    if (plan.isBlankOrLong(cells)) break;
    if (plan.mayBeHeader(cells)) break;
    at = next;
  }
  stretch.at = at;
  return rows;
}

/** Stops early if the dictionary, the output or the list of odd lines is full. */
export function codeLines(plan: Plan, stretch: Stretch, scratch: usize): void {
  const most = plan.prepare(scratch);
  while (stretch.at < stretch.end && stretch.out < stretch.outEnd && stretch.odd < stretch.oddEnd) {
    const start = stretch.at;
    const rows = splitRows(plan, stretch, scratch + CELLS_AT, most);
    if (rows == 0) {
      while (load<u8>(stretch.at++) != LINE_FEED);
      store<u32>(stretch.odd, start);
      store<u32>(stretch.odd, stretch.at, 4);
      store<u32>(stretch.odd, stretch.lines++, 8);
      stretch.odd += 12;
    } else if (codeGroup(plan, rows, scratch, stretch.out)) {
      stretch.out += rows * plan.rowBytes;
      stretch.lines += rows;
    } else {
      stretch.at = start;
      return;
    }
  }
}

export function codeLinesTask(task: u32, scratch: usize, plan: Plan, stretches: usize): void {
  codeLines(plan, changetype<Stretch>(stretches + task * 64), scratch);
}

/**
 * Codes rows that lie in columns `stride` apart, from `at` up to `end`. A cell is 16 bytes, as DuckDB has it: its
 * length, and then its text if that is at most `inCell` bytes, or else 4 bytes and its address.
 */
// prettier-ignore
export function codeColumnsTask(_task: u32, scratch: usize, plan: Plan, stretch: Stretch, stride: u32, inCell: u32): void {
  const most = plan.prepare(scratch);
  while (stretch.at < stretch.end && stretch.out < stretch.outEnd) {
    const rows = min(most, u32(stretch.end - stretch.at) / 16);
    for (let row: u32 = 0, cells = scratch + CELLS_AT; row < rows; row++, cells += plan.listBytes) {
      for (let cell: u32 = 0, text = stretch.at + row * 16; cell < plan.cells; cell++, text += stride) {
        const length = load<u32>(text);
        store<u32>(cells + cell * 8, select<u32>(u32(text) + 4, load<u32>(text, 8), length <= inCell));
        store<u32>(cells + cell * 8, length, 4);
      }
    }
    if (!codeGroup(plan, rows, scratch, stretch.out)) return;
    stretch.at += rows * 16;
    stretch.out += rows * plan.rowBytes;
  }
}
