import { countOf, InputError, type OptionPath } from '@medvec/core';
import { Header } from './header.js';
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

/** One file, with every cell as text. */
export class Table extends Header {
  constructor(
    path: string,
    private readonly format: Format,
  ) {
    super(path, format.columns);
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
