// Turns rows of text into rows of numbers, one for each field. A field is one or more cells.
//
// A plan has a step for each of those cells, of two words: the cell's place in the row, and its flags. A row's cells
// are listed in the thread's scratch memory, as a start and a length.

import { Dictionary, FULL } from './dictionary';

const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;
const HYPHEN: u8 = 45;
const COLON: u8 = 58;
const LETTER_T: u8 = 84;

const ENDS_FIELD: u32 = 1;
/** Of 2010-01-31 08:15 or 1/31/2010 8:15 AM only the day counts, so that there are few distinct values. */
const IS_DATE: u32 = 2;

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

  /** False if the dictionary is full. */
  @inline codeRow(cells: usize, out: usize): bool {
    const dictionary = this.dictionary;
    let parent = FULL;
    for (let step: u32 = 0; step < this.stepCount; step++) {
      const place = cells + load<u32>(this.steps + step * 8) * 8;
      const flags = load<u32>(this.steps + step * 8, 4);
      const start: usize = load<u32>(place);
      let length = load<u32>(place, 4);
      if (length > 10 && flags & IS_DATE) length = withoutTime(start, length);
      const number = dictionary.numberOf(parent, step, start, length);
      if (number == FULL) return false;
      parent = number;
      if (flags & ENDS_FIELD) {
        store<u32>(out, number);
        out += 4;
        parent = FULL - 1 - step;
      }
    }
    return true;
  }

  /**
   * Lists a line's cells, and gives the start of the next. It gives 0 unless the line is a whole row that is not
   * blank, with quotes only around whole cells.
   */
  @inline splitLine(start: usize, cells: usize): usize {
    const delimiter = this.delimiter;
    const quote = this.quote;
    let base = start - 16;
    let found: u32 = 0;
    let quotes: u32 = 0;
    let isFilled = false;
    for (let cell: u32 = 0; cell < this.cells;) {
      while (!found) {
        const bytes = v128.load((base += 16));
        const ends = v128.or(v128.or(marks(bytes, LINE_FEED), marks(bytes, RETURN)), marks(bytes, 0));
        found = i8x16.bitmask(v128.or(ends, v128.or(marks(bytes, delimiter), marks(bytes, quote))));
      }
      let stop = base + ctz(found);
      found &= found - 1;
      let length = u32(stop - start);
      const mark: u32 = load<u8>(stop);
      if (mark == quote && quote) {
        quotes++;
        continue;
      }
      if (quotes) {
        if (load<u8>(start) != quote) return 0;
        if (quotes == 1 && mark == delimiter) continue;
        if (quotes != 2 || load<u8>(stop - 1) != quote) return 0;
        start++;
        length -= 2;
        quotes = 0;
      }
      if (length && cell >= this.columns) return 0;
      if (!isFilled) isFilled = length > 0 && load<i8>(start) > i8(SPACE);
      store<u32>(cells + cell * 8, start);
      store<u32>(cells + cell * 8, length, 4);
      if (++cell == this.cells) {
        if (mark == RETURN) stop++;
        return isFilled && load<u8>(stop) == LINE_FEED ? stop + 1 : 0;
      }
      if (mark != delimiter) return 0;
      start = stop + 1;
    }
    return 0;
  }

  @inline mayBeHeader(cells: usize): bool {
    const start: usize = load<u32>(cells + this.nameCell * 8);
    const length = load<u32>(cells + this.nameCell * 8, 4);
    const compared = min(this.nameLength, 4);
    const end = load<u32>(start + length - 4) >> (32 - 8 * compared);
    return end == this.nameEnd && compared > 0 && (length == this.nameLength || load<u8>(start) == SPACE);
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

function marks(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** Stops early if the dictionary, the output or the list of odd lines is full. */
export function codeLines(plan: Plan, stretch: Stretch, cells: usize): void {
  let at = stretch.at;
  let out = stretch.out;
  let lines = stretch.lines;
  store<u64>(cells + plan.cells * 8, 0);
  for (; at < stretch.end && out < stretch.outEnd && stretch.odd < stretch.oddEnd; lines++) {
    let next = plan.splitLine(at, cells);
    if (next && !plan.mayBeHeader(cells)) {
      if (!plan.codeRow(cells, out)) break;
      out += plan.rowBytes;
    } else {
      for (next = at; load<u8>(next++) != LINE_FEED;);
      store<u32>(stretch.odd, at);
      store<u32>(stretch.odd, next, 4);
      store<u32>(stretch.odd, lines, 8);
      stretch.odd += 12;
    }
    at = next;
  }
  stretch.at = at;
  stretch.out = out;
  stretch.lines = lines;
}

export function codeLinesTask(task: u32, scratch: usize, plan: Plan, stretches: usize): void {
  codeLines(plan, changetype<Stretch>(stretches + task * 64), scratch);
}

/**
 * Codes rows that lie in columns `stride` apart, from `at` up to `end`. A cell is 16 bytes, as DuckDB has it: its
 * length, and then its text if that is at most 12 bytes, or else 4 bytes and its address.
 */
export function codeColumnsTask(_task: u32, cells: usize, plan: Plan, stretch: Stretch, stride: u32): void {
  let at = stretch.at;
  let out = stretch.out;
  store<u64>(cells + plan.cells * 8, 0);
  for (; at < stretch.end && out < stretch.outEnd; at += 16, out += plan.rowBytes) {
    for (let cell: u32 = 0, text = at; cell < plan.cells; cell++, text += stride) {
      const length = load<u32>(text);
      store<u32>(cells + cell * 8, select<u32>(u32(text) + 4, load<u32>(text, 8), length <= 12));
      store<u32>(cells + cell * 8, length, 4);
    }
    if (!plan.codeRow(cells, out)) break;
  }
  stretch.at = at;
  stretch.out = out;
}
