import { mostColumns } from './columns.js';
import { cellsWithDittos, spansRows } from './stray-quotes.js';
import { longestLine } from './text.js';

export interface Row {
  /** Trimmed text. An empty cell is `''`. */
  cells: string[];
  /** The line on which the row starts, from 1. In Parquet and JSON, the row's number. */
  line: number;
}

export interface Syntax {
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  /** The characters that may enclose a cell. */
  quotes: string;
}

/** A quote still open after this many lines is a stray one. */
const mostLinesInCell = 10_000;
/** So is one still open after this many characters. */
const longestCell: Record<string, number> = { '"': longestLine, "'": 1000 };

/**
 * Splits lines into rows. A quote encloses a cell only if it also closes it, so that `"Brain zaps" at night`
 * and `5" wound` stay as typed.
 */
export class RowSplitter {
  private lines: string[] = [];
  private linesDone = 0;

  constructor(
    private readonly syntax: Syntax,
    /** The number of cells in a usual row, where known. */
    private readonly width?: number,
    private readonly trim = (cell: string) => cell.trim(),
  ) {}

  /** The rows that these lines complete. Some may be held back until the `last` call. */
  split(more: string[], last = false): Row[] {
    const lines = (this.lines = this.lines.length > 0 ? this.lines.concat(more) : more);
    const { delimiter, quotes } = this.syntax;
    const rows: Row[] = [];
    let at = 0;
    while (at < lines.length) {
      const text = lines[at];
      const line = this.linesDone + at + 1;
      if (delimiter === ' ') {
        rows.push({ cells: text.trim().split(/\s+/, mostColumns + 1), line });
        at++;
      } else if (quotes && (text.includes(quotes[0]) || text.includes(quotes.at(-1)!))) {
        const row = this.splitQuoted(at, last);
        if (!row) break;
        rows.push({ cells: row.next === at + 1 ? this.withDittos(row.cells, text) : row.cells, line });
        at = row.next;
      } else {
        const cells = text.split(delimiter, mostColumns + 1);
        for (let i = 0; i < cells.length; i++) cells[i] = this.trim(cells[i]);
        rows.push({ cells, line });
        at++;
      }
    }
    this.lines = lines.slice(at);
    this.linesDone += at;
    return rows;
  }

  /** Undefined where it takes more lines to tell. */
  private splitQuoted(at: number, last: boolean): { cells: string[]; next: number } | undefined {
    const { delimiter, quotes } = this.syntax;
    const cells: string[] = [];
    for (let start = 0; ;) {
      let text = this.lines[at];
      let opening = start;
      while (text[opening] === ' ') opening++;
      let end = -1;
      if (opening < text.length && quotes.includes(text[opening])) {
        const quoted = this.readQuoted(at, opening, last);
        if (quoted === 'unfinished') return undefined;
        if (quoted !== 'stray') {
          cells.push(this.trim(quoted.cell));
          ({ at, end } = quoted);
          text = this.lines[at];
        }
      }
      if (end < 0) {
        end = text.indexOf(delimiter, start);
        if (end < 0) end = text.length;
        cells.push(this.trim(text.slice(start, end)));
      }
      if (end === text.length || cells.length > mostColumns) return { cells, next: at + 1 };
      start = end + 1;
    }
  }

  private readQuoted(first: number, opening: number, last: boolean) {
    const { lines } = this;
    const quote = lines[first][opening];
    let cell = '';
    for (let at = first, from = opening + 1; ;) {
      if (cell.length > longestCell[quote]) return 'stray';
      const text = lines[at];
      const found = text.indexOf(quote, from);
      if (found < 0) {
        if (quote === "'" || at - first === mostLinesInCell) return 'stray';
        if (++at === lines.length) return last ? 'stray' : 'unfinished';
        cell += `${text.slice(from)}\n`;
        from = 0;
        continue;
      }
      cell += text.slice(from, found);
      let end = found + 1;
      while (text[end] === ' ' || text[end] === '\r') end++;
      if (text[found + 1] === quote) {
        cell += quote;
        from = found + 2;
      } else if (end === text.length || text[end] === this.syntax.delimiter) {
        const span = at > first && { lines: lines.slice(first, at + 1), opening, closing: found };
        return span && spansRows(span, this.syntax.delimiter, this.width) ? 'stray' : { cell, at, end };
      } else if (quote === "'" || text[found - 1] === '\\') {
        // An apostrophe, as in 'Hodgkin's disease', or a quote escaped as R and Spark do it.
        cell = (quote === "'" ? cell : cell.slice(0, -1)) + quote;
        from = found + 1;
      } else return 'stray';
    }
  }

  /** Two ditto marks in one row look like a quoted cell, but leave the row short. */
  private withDittos(cells: string[], text: string): string[] {
    if (this.width === undefined || cells.length >= this.width) return cells;
    const apart = cellsWithDittos(text, this.syntax.delimiter);
    return apart.length === this.width ? apart : cells;
  }
}

/** The fence around a table that was pasted from Markdown is no row either. */
export function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => cell === '') || (cells.length === 1 && cells[0] === '```');
}

/** The number of cells up to the last that is filled. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}
