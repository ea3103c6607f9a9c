import { isoDay, noDay, remember } from '@medvec/core';
import { appendColumns, lengthOf, type Batches, type Column } from './append-columns.js';
import { writeAtomically, writePieces, type WriteOptions } from './atomic-write.js';
import type { ColumnType, Database, Value } from './database.js';
import { joinCells } from './join-cells.js';
import { quoteText } from './sql-text.js';

export type Rows = Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>;

/** One line of CSV, with its line end. Text that a spreadsheet would run as a formula gets a leading `'`. */
export function formatRow(cells: readonly Value[], delimiter = ','): string {
  const isFormula = (text: string) => /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?\d+(\.\d+)?$/.test(text);
  const safe = (cell: Value) =>
    typeof cell === 'string' && isFormula(cell) ? `'${cell}` : String(cell ?? '');
  return joinCells(cells.map(safe), delimiter);
}

/** A cell that `formatRow` wrote, without the `'` that it may have added. */
export function unguarded(cell: string): string {
  return cell.replace(/^'(?=\s*[=+\-@])/, '');
}

/** Writes CSV, or TSV if the name ends in .tsv, and gzip if in .gz. The file appears only once it is whole. */
export function writeDelimited(
  path: string,
  header: readonly string[],
  rows: Rows,
  options?: WriteOptions,
): Promise<void> {
  const delimiter = delimiterOf(path);
  async function* text() {
    let piece = formatRow(header, delimiter);
    for await (const row of rows) {
      piece += formatRow(row, delimiter);
      if (piece.length < 1 << 16) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
  return writePieces(path, text(), options);
}

export async function writeParquet(
  database: Database,
  path: string,
  columns: Record<string, ColumnType>,
  rows: Rows,
  options?: WriteOptions,
): Promise<void> {
  await copyToParquet(database, await database.load(columns, rows), path, options);
}

export interface ColumnOptions extends WriteOptions {
  /** The number that a delimited file shows for a FLOAT. */
  shown?: (value: number) => number;
}

export async function writeColumns(
  database: Database,
  path: string,
  columns: Record<string, ColumnType>,
  batches: Batches,
  options: ColumnOptions = {},
): Promise<void> {
  if (!/\.parquet$/i.test(path))
    return writePieces(path, delimitedText(path, columns, batches, options), options);
  const table = await database.create(columns);
  await appendColumns(database, table, batches);
  await copyToParquet(database, table, path, options);
}

async function* delimitedText(
  path: string,
  columns: Record<string, ColumnType>,
  batches: Batches,
  { shown = Number }: ColumnOptions,
) {
  const delimiter = delimiterOf(path);
  const types = Object.values(columns);
  const dates = new Map<number, string>([[noDay, '']]);
  const formatted = new WeakMap<object, string[]>();
  // Beside another cell, an empty one needs no quotes.
  const format = (text: string | null) => formatRow([text, ''], delimiter).slice(0, -2);
  const cellsOf = (column: Column, index: number): ((row: number) => string) => {
    if (column instanceof Float32Array)
      return (row) => (Number.isNaN(column[row]) ? '' : String(shown(column[row])));
    if (column instanceof Int32Array) {
      if (types[index] !== 'DATE') return (row) => (column[row] === noDay ? '' : String(column[row]));
      return (row) => dates.get(column[row]) ?? remember(dates, column[row], () => isoDay(column[row]));
    }
    if (!('places' in column)) return (row) => format(column[row]);
    if (formatted.get(column.texts)?.length !== column.texts.length)
      formatted.set(column.texts, column.texts.map(format));
    const texts = formatted.get(column.texts)!;
    return (row) => texts[column.places[row]];
  };
  let piece = formatRow(Object.keys(columns), delimiter);
  for await (const batch of batches) {
    const cells = batch.map(cellsOf);
    for (let row = 0, rows = lengthOf(batch[0]); row < rows; row++) {
      for (let index = 0; index < cells.length; index++)
        piece += cells[index](row) + (index < cells.length - 1 ? delimiter : '\n');
      if (piece.length < 1 << 16) continue;
      yield piece;
      piece = '';
    }
  }
  yield piece;
}

function delimiterOf(path: string): string {
  return /\.tsv(\.gz)?$/i.test(path) ? '\t' : ',';
}

async function copyToParquet(database: Database, table: string, path: string, options?: WriteOptions) {
  const format = 'FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, USE_TMP_FILE false';
  await writeAtomically(
    path,
    (draft) => database.run(`COPY ${table} TO ${quoteText(draft)} (${format})`),
    options,
  );
  await database.run(`DROP TABLE ${table}`);
}
