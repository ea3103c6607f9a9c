import { countOf, formatCount, InputError } from '@medvec/core';
import { checkColumnCount, distinctNames, fold, matchesColumn, mostColumns } from './columns.js';
import { filledWidth, isBlank, RowSplitter, type Row, type Syntax } from './records.js';

/** What the caller knows of a file. Parquet and JSON name their own columns, and need none of it. */
export interface Hints {
  /** The file has no header, and these are its columns. A first row that spells them out is skipped. */
  columns?: readonly string[];
  /** With `columns`: tells a header that the file may have after all. Its names are then the ones used. */
  isHeader?: (cells: readonly string[]) => boolean;
  /** Names or patterns that the header may hold. They tell it from a title, and need not all be there. */
  expect?: readonly string[];
  /** The delimiter, or those to choose from. A space stands for any run of spaces. */
  delimiter?: string | readonly string[];
  /** False where quotes are ordinary characters, as in UMLS files. */
  quoted?: boolean;
  /** Cells keep the space at their start and the CRs of their line ends, so that offsets into them hold. */
  verbatim?: boolean;
}

/** How a delimited file is laid out. */
export interface Layout extends Syntax {
  columns: string[];
  /** Empty where there is none. */
  header: string[];
  /** The lines above the first row of data. */
  skip: number;
  /** The cells in a usual row, which are more than the columns where rows end in a delimiter. */
  cells: number;
  /** Whether DuckDB can be told of this layout. */
  regular: boolean;
}

export const usualDelimiters = ['\t', ',', ';', '|'];

interface Reading extends Syntax {
  rows: Row[];
  /** The commonest number of cells, and the share of rows that have it. */
  width: number;
  share: number;
  /** The first of the rows that hold the most expected names, and how many those are. */
  named?: Row;
  matches: number;
}

/** Works out the layout from a file's first lines. */
export function findLayout(path: string, lines: string[], hints: Hints): Layout {
  const delimiters = [hints.delimiter ?? announcedDelimiter(lines) ?? usualDelimiters].flat();
  // Delimiters that the lines lack all read them alike, and the first would win.
  const lacks = (delimiter: string) => delimiter !== ' ' && !lines.some((line) => line.includes(delimiter));
  const firstLacking = delimiters.find(lacks);
  const [reading] = delimiters
    .filter((delimiter) => delimiter === firstLacking || !lacks(delimiter))
    .map((delimiter) => readWith(delimiter, lines, hints))
    .sort((a, b) => merit(b, hints) - merit(a, hints));
  const { delimiter, quotes, rows, width } = reading;
  if (rows.length === 0 && !hints.columns) throw new InputError(`${path} is empty.`);
  checkColumnCount(path, width);

  const first = hints.columns ? firstRow(reading, hints.columns) : (reading.named ?? headerRow(reading));
  const spelt = hints.columns?.every((name, index) => fold(name) === fold(first?.cells[index] ?? ''));
  const hasHeader = first && (!hints.columns || spelt || hints.isHeader?.(first.cells));
  const header = hasHeader ? first.cells : [];
  const body = rows.filter((row) => first && row.line >= first.line + (hasHeader ? 1 : 0));
  const used = Math.max(filledWidth(header), ...body.map((row) => filledWidth(row.cells)));
  const columns = distinctNames(hasHeader ? header.slice(0, used) : hints.columns!);
  if (!hasHeader && body.length > 0 && !body.some((row) => fits(row.cells, columns.length))) {
    throw new InputError(
      `${path}:${body[0].line}: Expected ${countOf(columns.length, 'column')} (${columns.join(', ')}), ` +
        `but found ${formatCount(body[0].cells.length)}.`,
    );
  }

  const linesInHeader = hasHeader ? header.join().split('\n').length : 0;
  const skip = (body[0]?.line ?? (first?.line ?? 1) + linesInHeader) - 1;
  // If some rows do without a last delimiter, then in the others it may be a cell that was pushed along.
  const isExact = header.length <= columns.length && body.some((row) => row.cells.length === columns.length);
  const cells = isExact ? columns.length : Math.max(width, columns.length);
  // DuckDB heeds quotes in the lines that it skips, and an open one would take the whole table with it.
  const skipsQuote = lines
    .slice(0, skip)
    .some(
      (text, index) => text.includes('"') && (index + 1 !== first?.line || text.split('"').length % 2 === 0),
    );
  const regular = !skipsQuote && delimiter !== ' ' && quotes.length < 2 && linesInHeader < 2;
  return { delimiter, quotes, columns, header, skip, cells, regular };
}

/** Whether these cells are a row. One more than usual, even an empty one, may mean that the others have shifted. */
export function isWholeRow(cells: readonly string[], layout: Layout): boolean {
  return cells.length <= layout.cells && fits(cells, layout.columns.length);
}

function fits(cells: readonly string[], width: number): boolean {
  return (
    cells.length === width ||
    (cells.length > width && cells.length <= mostColumns && filledWidth(cells) <= width)
  );
}

/** Excel's own way to state the delimiter: a first line of `sep=;`. */
function announcedDelimiter(lines: string[]): string | undefined {
  return /^"?sep=(.)"?$/i.exec(lines[0] ?? '')?.[1];
}

function readWith(delimiter: string, lines: string[], hints: Hints): Reading {
  const quotes = hints.quoted === false ? '' : usesSingleQuotes(delimiter, lines) ? `"'` : '"';
  const rows = sampleRows({ delimiter, quotes }, lines).filter(
    (row) => !isBlank(row) && !(row.line === 1 && announcedDelimiter(lines)),
  );
  const tally = new Map<number, number>();
  for (const { cells } of rows) tally.set(cells.length, (tally.get(cells.length) ?? 0) + 1);
  // Rows of one cell may be notes, which in a short file can outnumber the table's.
  const weight = ([width, count]: [number, number]) => (width === 1 ? count / 4 : count);
  const [width, count] = [...tally].sort((a, b) => weight(b) - weight(a) || b[0] - a[0])[0] ?? [0, 0];

  const reading: Reading = { delimiter, quotes, rows, width, share: count / (rows.length || 1), matches: 0 };
  const expected = (hints.expect ?? []).filter((name) => /[^*?]/.test(name));
  for (const row of rows.slice(0, 50)) {
    if (reading.matches === expected.length) break;
    if (row.cells.length > mostColumns || (row.cells.length === 1 && width > 1 && reading.share > 0.5))
      continue;
    const matches = expected.filter((name) => row.cells.some((cell) => matchesColumn(name, cell))).length;
    if (matches > reading.matches) Object.assign(reading, { named: row, matches });
  }
  return reading;
}

/** The sample may end inside a long quoted cell, whose lines would outnumber the rows. */
function sampleRows(syntax: Syntax, lines: string[]): Row[] {
  const splitter = new RowSplitter(syntax);
  const rows = splitter.split(lines);
  const [before, last] = rows.slice(-2).map(({ cells }) => cells.length);
  return before === last && last > 1 ? rows : [...rows, ...splitter.split([], true)];
}

/** AHRQ's files enclose codes in single quotes and labels in double ones. */
function usesSingleQuotes(delimiter: string, lines: string[]): boolean {
  const enclosed = lines.filter(
    (line) => line.includes("'") && line.split(delimiter, 50).some((cell) => /^ *'[^']*' *$/.test(cell)),
  );
  return enclosed.length > lines.filter((line) => line.trim()).length / 2;
}

/** A tie goes to the delimiter listed first. */
function merit({ width, share, matches, rows }: Reading, { columns }: Hints): number {
  if (columns) return rows.filter((row) => fits(row.cells, columns.length)).length + (width > 1 ? share : 0);
  return 2 * matches + (width > 1 ? share : 0);
}

function filled(row: Row): number {
  return row.cells.filter((cell) => cell !== '').length;
}

/** The first row that is as wide as the table and mostly filled, which a padded title is not. */
function headerRow({ rows, width }: Reading): Row {
  const usual = rows.filter((row) => row.cells.length === width);
  const used = Math.max(...usual.map((row) => filledWidth(row.cells)));
  const fullest = Math.max(...usual.map(filled));
  const isHeader = (row: Row) =>
    row.cells.length >= used &&
    filledWidth(row.cells) <= width &&
    (filled(row) > fullest / 2 || (row.cells[0] === '' && filled(row) === used - 1));
  return rows.find(isHeader) ?? rows[0];
}

/** In a file with no header, the first row that is not a note. */
function firstRow({ rows }: Reading, columns: readonly string[]): Row | undefined {
  const isNote = (row: Row) =>
    row.cells[0].startsWith('# ') ||
    (columns.length > 1 && filledWidth(row.cells) === 1 && (row.cells.length === 1 || columns.length > 2));
  return rows.find((row) => !isNote(row)) ?? rows[0];
}
