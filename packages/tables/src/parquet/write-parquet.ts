import { open } from 'node:fs/promises';
import { noDay, remember } from '@medvec/core';
import { lengthOf, type Batches, type Column } from '../columns-of-rows.js';
import type { ColumnType } from '../database.js';
import { dataPage, dictionaryPage, encodings } from './pages.js';
import { encode, type Struct } from './thrift.js';

/** A file that says so is laid out as pages.ts describes. */
export const createdBy = 'medvec columns version 1';

const rowGroup = { rows: 1 << 20, cells: 1 << 23 };
const optional = 1;
/** Parquet's physical type, and the converted type that says what it stands for. */
const types: Partial<Record<ColumnType, [physical: number, converted?: number]>> = {
  INTEGER: [1],
  DATE: [1, 6],
  FLOAT: [4],
  VARCHAR: [6, 0],
};

/**
 * Parquet keeps a column as places in a dictionary, which is how ours already lie, so they are written as they are.
 * DuckDB would spell out every cell, hold them all, and then find the dictionary again.
 */
export async function writeParquetColumns(
  path: string,
  columns: Record<string, ColumnType>,
  batches: Batches,
) {
  const schema = Object.entries(columns);
  const room = Math.min(rowGroup.rows, Math.ceil(rowGroup.cells / schema.length));
  const chunks = schema.map(([, type]) => new ColumnChunk(type, room));
  const groups: Struct[] = [];
  const file = await open(path, 'w');
  let [place, rows, total] = [0, 0, 0];
  const waiting: Buffer[] = [];
  let written = Promise.resolve();
  /** Copies what is waiting, and leaves it to be written while the next row group is made. */
  async function flush() {
    const bytes = Buffer.concat(waiting.splice(0));
    await written;
    (written = file.writeFile(bytes)).catch(() => {});
  }
  function write(pieces: Buffer[]) {
    const start = place;
    for (const piece of pieces) place += piece.length;
    waiting.push(...pieces);
    return start;
  }
  async function finishGroup() {
    const first = place;
    const described = [];
    for (const [index, [name, type]] of schema.entries()) {
      const { dictionary, data } = chunks[index].finish(rows);
      const start = write([...(dictionary ?? []), ...data]);
      const size = BigInt(place - start);
      const dataStart = BigInt(data.reduce((at, { length }) => at - length, place));
      const used = [encodings.plain, encodings.runs, ...(dictionary ? [encodings.dictionary] : [])];
      const about = {
        1: types[type]![0],
        2: used,
        3: [name],
        4: 0,
        5: BigInt(rows),
        6: size,
        7: size,
        9: dataStart,
      };
      described.push({ 2: 0n, 3: { ...about, 11: dictionary && BigInt(start) } });
    }
    groups.push({ 1: described, 2: BigInt(place - first), 3: BigInt(rows) });
    [total, rows] = [total + rows, 0];
    await flush();
  }

  try {
    const mark = Buffer.from('PAR1');
    write([mark]);
    for await (const batch of batches) {
      for (let from = 0, length = lengthOf(batch[0]); from < length;) {
        const to = Math.min(length, from + room - rows);
        batch.forEach((column, index) => chunks[index].add(column, from, to, rows));
        [rows, from] = [rows + to - from, to];
        if (rows === room) await finishGroup();
      }
    }
    if (rows > 0) await finishGroup();
    const fields = schema.map(([name, type]) => ({
      1: types[type]![0],
      3: optional,
      4: name,
      6: types[type]![1],
    }));
    const footer = encode({
      1: 1,
      2: [{ 4: 'schema', 5: fields.length }, ...fields],
      3: BigInt(total),
      4: groups,
      6: createdBy,
    });
    write([footer, Buffer.from(Uint32Array.of(footer.length).buffer), mark]);
    await flush();
    await written;
  } finally {
    await written.catch(() => {});
    await file.close();
  }
}

const unmet = -2;
const none = -1;

/** One column of the row group that is being filled. */
class ColumnChunk {
  /** For the rows that are not NULL. */
  private readonly values: Uint32Array;
  private count = 0;
  private readonly filled: Uint8Array;
  private dictionary = new Map<string | number, number>();
  /** The place in the dictionary of each of the last list of texts, or of each day or number near 0. */
  private known = { of: undefined as unknown, places: new Int32Array() };

  constructor(
    private readonly type: ColumnType,
    room: number,
  ) {
    this.values = new Uint32Array(room);
    this.filled = new Uint8Array(Math.ceil(room / 8)).fill(255);
  }

  /** Adds some of a column's rows, of which the first becomes row `first`. */
  add(column: Column, from: number, to: number, first: number): void {
    if (column instanceof Float32Array) this.count = this.addFloats(column.subarray(from, to), first);
    else if (column instanceof Int32Array)
      this.count = this.addKeys(column.subarray(from, to), undefined, first);
    else {
      const { texts, places } =
        'places' in column ? column : { texts: column, places: Uint32Array.from(column.keys()) };
      // One kind of array keeps the loop quick.
      this.count = this.addKeys(
        new Int32Array(places.buffer, places.byteOffset + 4 * from, to - from),
        texts,
        first,
      );
    }
  }

  /** Its pages last until more is added. */
  finish(rows: number): { dictionary?: Buffer[]; data: Buffer[] } {
    const { type, filled } = this;
    const keys = [...this.dictionary.keys()];
    const values =
      type === 'FLOAT'
        ? new Float32Array(this.values.buffer, 0, this.count)
        : this.values.subarray(0, this.count);
    const data = dataPage(rows, filled, values, keys.length);
    [this.count, this.dictionary, this.known.of] = [0, new Map<string | number, number>(), undefined];
    filled.fill(255);
    if (type === 'FLOAT') return { data };
    return {
      data,
      dictionary: dictionaryPage(type === 'VARCHAR' ? (keys as string[]) : Int32Array.from(keys as number[])),
    };
  }

  private addFloats(floats: Float32Array, first: number): number {
    const values = new Float32Array(this.values.buffer);
    let { count } = this;
    for (let row = 0; row < floats.length; row++) {
      if (Number.isNaN(floats[row])) this.leaveEmpty(first + row);
      else values[count++] = floats[row];
    }
    return count;
  }

  private addKeys(keys: Int32Array, texts: readonly (string | null)[] | undefined, first: number): number {
    const size = texts?.length ?? 2 ** 17;
    if (this.known.of !== (texts ?? 'numbers') || this.known.places.length !== size)
      this.known = { of: texts ?? 'numbers', places: new Int32Array(size).fill(unmet) };
    const {
      values,
      known: { places },
    } = this;
    let { count } = this;
    for (let row = 0; row < keys.length; row++) {
      const key = keys[row];
      let place = key >= 0 && key < size ? places[key] : unmet;
      if (place === unmet) place = this.meet(key, texts);
      if (place === none) this.leaveEmpty(first + row);
      else values[count++] = place;
    }
    return count;
  }

  private meet(key: number, texts: readonly (string | null)[] | undefined): number {
    const value = texts ? texts[key] : key;
    const { dictionary } = this;
    const place =
      value === null || value === noDay ? none : remember(dictionary, value, () => dictionary.size);
    if (key >= 0 && key < this.known.places.length) this.known.places[key] = place;
    return place;
  }

  private leaveEmpty(row: number): void {
    this.filled[row >> 3] &= ~(1 << (row & 7));
  }
}
