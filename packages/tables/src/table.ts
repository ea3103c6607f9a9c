import { countOf, InputError, type OptionPath } from '@medvec/core';
import type { RowCoder } from '@medvec/kernels';
import { Header } from './header.js';
import { numberRows, type NumberedRows } from './numbered-rows.js';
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
  /** A quicker way to number the first rows. Returns whether they were all. */
  numbered?(indices: number[]): AsyncGenerator<NumberedRows, boolean>;
  /** Codes these columns of all the rows, if it can do so without SQL. */
  code?(places: (number | undefined)[], coder: RowCoder): Promise<boolean>;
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

  /**
   * As `batches`, with a number in place of each cell, so that each distinct text need be read only once. It is
   * the quickest way through a large file. Two numbers may have the same text.
   */
  async *numbered(columns: readonly string[]): AsyncGenerator<NumberedRows> {
    const quick = this.format.numbered?.(columns.map((name) => this.columns.indexOf(this.column(name))));
    let given = 0;
    try {
      for (let next = await quick?.next(); next; next = await quick!.next()) {
        if (next.done && next.value) return;
        if (next.done) break;
        given += next.value.columns[0].length;
        yield next.value;
      }
    } finally {
      await quick?.return(false);
    }
    yield* numberRows(this.batches(columns), given);
  }

  /** For `Tables.code`. If it gives false, the rows that it has coded do not count. */
  async code(columns: readonly (string | undefined)[], coder: RowCoder): Promise<boolean> {
    const places = columns.map((name) => (name === undefined ? undefined : this.columns.indexOf(name)));
    return (await this.format.code?.(places, coder)) ?? false;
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
