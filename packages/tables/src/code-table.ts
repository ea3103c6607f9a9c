import { once } from '@medvec/core';
import { RowCoder, type Dictionary, type DictionaryLimits, type Kernels } from '@medvec/kernels';
import { appendColumns } from './append-columns.js';
import { codeQuery } from './code-query.js';
import type { Database } from './database.js';
import { distinctCells } from './distinct-cells.js';
import type { NumberFile } from './number-file.js';
import type { Table } from './table.js';
import { decodeLine } from './text.js';

/** Some cells of a row, which get one number together. */
export interface CodedField {
  cells: number;
  /** The time of day in such as 2010-01-31 08:15 may be dropped. */
  areDates?: boolean;
}

/** Some of the rows. Its lists have a member for each cell of each field, or undefined for a cell that it lacks. */
export interface CodedPart {
  /** Where the cells are a file's columns as they stand, it can be read from its bytes, which is quickest. */
  file?: { table: Table; columns: (string | undefined)[] };
  /** Otherwise: SQL for each cell as text, and what to put after `FROM`. */
  query(): { cells: (string | undefined)[]; from: string };
}

/** Rows with a number in place of each field, so that each distinct value need be judged only once. */
export interface CodedTable {
  /**
   * An SQL table of `number`, `field` and its cells `t0`, `t1`, which are NULL where empty and not trimmed. Two
   * numbers may have the same cells, and some may be in no row. Which value has which number is left to chance.
   */
  values: string;
  /** Every number is below this. */
  size: number;
  /**
   * Puts some rows at a time in each of the rooms in turn, which must hold whole rows. Parts come in order, but their
   * rows in no fixed one. With `acrossParts`, a block may go on into later parts than its own.
   */
  blocks(rooms: Uint32Array[], options?: { acrossParts?: boolean }): Iterable<CodedBlock>;
  /** Where the rows lie. What the last pass has read may be written over, which is quicker than making a file grow. */
  file: NumberFile;
}

export interface CodedBlock {
  part: number;
  numbers: Uint32Array;
  /** The place in the file up to which rows have been read. */
  end: number;
}

export interface Coding {
  fields: CodedField[];
  parts: CodedPart[];
  /** What the dictionary may hold before it starts afresh. */
  limits?: DictionaryLimits;
}

const valuesPerLoad = 1 << 16;

export async function codeTable(
  database: Database,
  kernels: Kernels,
  file: NumberFile,
  { fields, parts, limits }: Coding,
): Promise<CodedTable> {
  const { signal } = database;
  const steps = fields.flatMap(({ cells, areDates = false }, field) =>
    Array.from({ length: cells }, (_, cell) => ({
      field,
      cell,
      endsField: cell === cells - 1,
      isDate: areDates,
    })),
  );
  const values = new ValueTable(database, steps);
  const stretches: [start: number, end: number][] = [];
  const size = await kernels.withWorkspace(RowCoder.bytes(steps.length, limits), async (workspace) => {
    const listener = {
      rows: (numbers: Uint32Array) => void file.append(numbers),
      entries: (dictionary: Dictionary) => values.add(dictionary),
    };
    const coder = new RowCoder(workspace, steps, listener, limits);
    for (const part of parts) {
      let start = file.length;
      const restart = async () => {
        await coder.flush();
        start = file.length;
      };
      if (!(await part.file?.table.code(part.file.columns, coder))) {
        await restart();
        const { cells, from } = part.query();
        const { distinct, places } = distinctCells(cells);
        // A user's own SQL may count on the order of rows.
        await codeQuery(
          coder,
          database,
          `SELECT ${distinct.join(', ')} FROM ${from}`,
          places,
          part.file && restart,
        );
      }
      await coder.flush();
      stretches.push([start, file.length]);
    }
    return coder.dictionary.size;
  });
  await values.load();

  function* blocks(rooms: Uint32Array[], { acrossParts = false } = {}) {
    let [turn, filled, first] = [0, 0, 0];
    for (const [part, [start, end]] of stretches.entries()) {
      for (let place = start; place < end;) {
        signal.throwIfAborted();
        const room = rooms[turn % rooms.length];
        const length = Math.min(room.length - filled, end - place);
        if (filled === 0) first = part;
        file.read(place, room.subarray(filled, (filled += length)));
        place += length;
        if (acrossParts && filled < room.length) continue;
        yield { part: first, numbers: room.subarray(0, filled), end: place };
        [turn, filled] = [turn + 1, 0];
      }
    }
    if (filled > 0)
      yield { part: first, numbers: rooms[turn % rooms.length].subarray(0, filled), end: file.length };
  }
  return { values: await values.name(), size, blocks, file };
}

interface Step {
  field: number;
  cell: number;
  endsField: boolean;
}

/** Passes a dictionary's values on to DuckDB, which can keep more of them than fit in memory. */
class ValueTable {
  private numbers: number[] = [];
  private fields: number[] = [];
  private texts: (string | null)[][];
  /** The cells of each number that stands for the start of a field. */
  private readonly starts = new Map<number, string[]>();
  private oldest = 0;

  constructor(
    private readonly database: Database,
    private readonly steps: Step[],
  ) {
    const width = 1 + steps.reduce((most, { cell }) => Math.max(most, cell), 0);
    this.texts = Array.from({ length: width }, () => []);
  }

  readonly name = once(() => {
    const texts = this.texts.map((_, cell) => [`t${cell}`, 'VARCHAR'] as const);
    return this.database.create({ number: 'INTEGER', field: 'INTEGER', ...Object.fromEntries(texts) });
  });

  async add(dictionary: Dictionary): Promise<void> {
    // DuckDB starts here, while the other threads are at work on the rows.
    await this.name();
    if (this.oldest !== dictionary.oldest) this.starts.clear();
    this.oldest = dictionary.oldest;
    dictionary.visitNew((number, step, parent, start, end) => {
      const { field, cell, endsField } = this.steps[step];
      const text = decodeLine(dictionary.bytes.toString('latin1', start, end));
      const cells = cell === 0 ? [text] : [...this.starts.get(parent)!, text];
      if (!endsField) return void this.starts.set(number, cells);
      this.numbers.push(number);
      this.fields.push(field);
      this.texts.forEach((column, place) => column.push(cells[place] ?? null));
    });
    if (this.numbers.length >= valuesPerLoad) await this.load();
  }

  async load(): Promise<void> {
    const columns = [Int32Array.from(this.numbers), Int32Array.from(this.fields), ...this.texts];
    [this.numbers, this.fields, this.texts] = [[], [], this.texts.map(() => [])];
    await appendColumns(this.database, await this.name(), [columns]);
  }
}
