import { countOf, formatCount, InputError, nearestFirst, type OptionPath } from '@medvec/core';
import { fold, matchesColumn } from './columns.js';
import type { Row } from './records.js';

/** Rows with too few or too many cells. */
export interface Ragged {
  count: number;
  /** The first few of them. */
  lines: number[];
}

/** One kind of file, behind a `Table`. */
export interface Format {
  columns: string[];
  /** The rows, cut to these columns. */
  batches(indices: number[], onRagged: (row: Row) => void): AsyncIterable<Row[]>;
  relation(): Promise<string>;
  ragged?: Ragged;
}

const mostColumnsListed = 40;

/** One file, with every cell as text. */
export class Table {
  /** As the file spells them, trimmed. */
  readonly columns: readonly string[];

  constructor(
    readonly path: string,
    private readonly format: Format,
  ) {
    this.columns = format.columns;
  }

  /** The columns that a name, or a pattern with `*` and `?`, stands for, whatever their case and padding. */
  find(pattern: string): string[] {
    const exact = this.columns.filter((column) => fold(column) === fold(pattern));
    return exact.length > 0 ? exact : this.columns.filter((column) => matchesColumn(pattern, column));
  }

  /** As `find` for each pattern, without repeats. One that matches nothing is the fault of `option`. */
  match(patterns: string | readonly string[], option?: OptionPath): string[] {
    const matches = [patterns].flat().flatMap((pattern) => {
      const found = this.find(pattern);
      if (found.length > 0) return found;
      const listed = nearestFirst(pattern, this.columns).slice(0, mostColumnsListed);
      const more = this.columns.length - listed.length;
      throw new InputError(
        `${this.path} has no column "${pattern}". Its columns, nearest first: ${listed.join(', ')}` +
          (more > 0 ? ` and ${formatCount(more)} more.` : '.'),
        { option },
      );
    });
    return [...new Set(matches)];
  }

  /** The one column of this name. */
  column(name: string, option?: OptionPath): string {
    const found = [...this.match(name, option), ...this.find(`${name} (2)`)];
    if (found.length === 1) return found[0];
    throw new InputError(`${this.path} has several columns that fit "${name}": ${found.join(', ')}.`, {
      option,
    });
  }

  /** As `rows`, many at a time, which is faster. */
  batches(columns?: readonly string[], onRagged?: (row: Row) => void): AsyncIterable<Row[]> {
    const indices = columns?.map((name) => this.columns.indexOf(this.column(name))) ?? [
      ...this.columns.keys(),
    ];
    const refuse = ({ cells, line }: Row) => {
      throw this.fault(
        line,
        `This row has ${countOf(cells.length, 'cell')}, but the table has ` +
          `${countOf(this.columns.length, 'column')}. Mend it, or remove it if it is a note.`,
      );
    };
    return this.format.batches(indices, onRagged ?? refuse);
  }

  /** These columns, or all, in file order. Blank rows are skipped; a ragged one is an error unless handled. */
  async *rows(columns?: readonly string[], onRagged?: (row: Row) => void): AsyncGenerator<Row> {
    for await (const batch of this.batches(columns, onRagged)) yield* batch;
  }

  /** What to put after `FROM`. Every column is VARCHAR, NULL where empty, and not always trimmed. */
  relation(): Promise<string> {
    return this.format.relation();
  }

  /** The rows that `relation` leaves out. Known once a statement has read all of it. */
  get ragged(): Ragged {
    return this.format.ragged ?? { count: 0, lines: [] };
  }

  /** An error that names the file and line. */
  fault(line: number, message: string, option?: OptionPath): InputError {
    return new InputError(`${this.path}:${line}: ${message}`, { option });
  }
}
