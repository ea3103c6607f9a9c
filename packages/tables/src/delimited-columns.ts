import { isoDay, noDay, remember } from '@medvec/core';
import { decimalBytes, writeDecimals } from '@medvec/kernels';
import { lengthOf, type Batches, type Column, type OutputType } from './column-batches.js';
import { formatRow } from './format-row.js';

const pieceBytes = 1 << 20;
const lineFeed = 10;

/** Rows of columns as CSV or TSV, a piece at a time. */
export async function* delimitedColumns(
  columns: Record<string, OutputType>,
  batches: Batches,
  delimiter: string,
): AsyncGenerator<string | Buffer> {
  const types = Object.values(columns);
  const separator = delimiter.charCodeAt(0);
  const dates = new Map<number, Buffer>([[noDay, Buffer.alloc(0)]]);
  const formatted = new WeakMap<object, Buffer[]>();
  // Beside another cell, an empty one needs no quotes.
  const format = (cell: string | number | null) => Buffer.from(formatRow([cell, ''], delimiter).slice(0, -2));
  const full: Buffer[] = [];
  let [piece, filled] = [Buffer.allocUnsafe(pieceBytes), 0];

  function makeRoom(bytes: number): void {
    if (filled + bytes <= piece.length) return;
    full.push(piece.subarray(0, filled));
    [piece, filled] = [Buffer.allocUnsafe(Math.max(pieceBytes, bytes)), 0];
  }
  function add(cell: Buffer): void {
    makeRoom(cell.length + 1);
    const to = piece;
    let at = filled;
    for (let i = 0; i < cell.length; i++) to[at++] = cell[i];
    to[at] = separator;
    filled = at + 1;
  }

  /** Floats that stand side by side are written together, by the first of them. */
  function writerOf(column: Column, index: number, batch: Column[]): ((row: number) => void)[] {
    if (column instanceof Float32Array) {
      if (batch[index - 1] instanceof Float32Array) return [];
      const end = batch.findIndex((other, place) => place > index && !(other instanceof Float32Array));
      const floats = batch.slice(index, end < 0 ? undefined : end) as Float32Array[];
      const values = new Float32Array(floats.length);
      const write = (row: number) => {
        for (let at = 0; at < values.length; at++) values[at] = floats[at][row];
        makeRoom(values.length * decimalBytes);
        filled = writeDecimals(values, separator, piece, filled);
      };
      return [write];
    }
    if (column instanceof Float64Array)
      return [(row) => add(format(Number.isNaN(column[row]) ? null : column[row]))];
    if (column instanceof Int32Array) {
      if (types[index] !== 'DATE')
        return [(row) => add(Buffer.from(column[row] === noDay ? '' : String(column[row])))];
      const dateOf = (day: number) => remember(dates, day, () => Buffer.from(isoDay(day)));
      return [(row) => add(dates.get(column[row]) ?? dateOf(column[row]))];
    }
    if (!('places' in column)) return [(row) => add(format(column[row]))];
    if (formatted.get(column.texts)?.length !== column.texts.length)
      formatted.set(column.texts, column.texts.map(format));
    const texts = formatted.get(column.texts)!;
    return [(row) => add(texts[column.places[row]])];
  }

  function writeRows(batch: Column[]): void {
    const length = lengthOf(batch[0]);
    const writers = batch.flatMap(writerOf);
    for (let row = 0; row < length; row++) {
      for (let index = 0; index < writers.length; index++) writers[index](row);
      piece[filled - 1] = lineFeed;
    }
  }

  yield formatRow(Object.keys(columns), delimiter);
  for await (const batch of batches) {
    writeRows(batch);
    yield* full.splice(0);
  }
  yield piece.subarray(0, filled);
}
