import type { DataChunk, Vector } from '@duckdb/node-bindings';
import { noDay } from '@medvec/core';
import { copyInto } from '@medvec/kernels';
import type { Database } from './database.js';
import { duckDbApi, duckDbBindings } from './duckdb.js';

/**
 * A column of some rows. An Int32Array is of INTEGER or DATE, with `noDay` for NULL, and a Float32Array is of FLOAT,
 * with NaN for NULL. Text is a list or, where it repeats, places in a list that may be kept from batch to batch.
 */
export type Column = Int32Array | Float32Array | Texts | { texts: Texts; places: Uint32Array };
export type Texts = readonly (string | null)[];

export type Batches = Iterable<Column[]> | AsyncIterable<Column[]>;

/** DuckDB's vectors hold this many rows, and a text in four words: one of more than 12 bytes has an address there. */
const vectorRows = 2048;
/** The rows of its row groups. Where a table has uneven ones, those of a Parquet copy depend on the threads' timing. */
export const groupRows = 60 * vectorRows;

export function lengthOf(column: Column): number {
  return ('places' in column ? column.places : column).length;
}

/** Copies whole vectors into a table, which is many times faster than adding a value at a time. */
export async function appendColumns(database: Database, table: string, batches: Batches): Promise<void> {
  const duckdb = duckDbBindings();
  const { DuckDBDataChunk } = duckDbApi();
  const words = new Uint32Array(4 * vectorRows);
  const validity = new Uint32Array(vectorRows / 32);
  const textType = duckdb.create_logical_type(duckdb.Type.VARCHAR);
  const held = new WeakMap<Texts, { chunks: DataChunk[]; words: Uint32Array }>();

  const assign = (vector: Vector, texts: Texts, from: number, rows: number) => {
    for (let row = 0; row < rows; row++)
      duckdb.vector_assign_string_element(vector, row, texts[from + row] ?? '');
  };
  /** DuckDB's own form of each text, which holds for as long as the chunks that own them do. */
  function wordsOf(texts: Texts): Uint32Array {
    if (held.get(texts)?.words.length !== 4 * texts.length) {
      const kept = { chunks: [] as DataChunk[], words: new Uint32Array(4 * texts.length) };
      for (let from = 0; from < texts.length; from += vectorRows) {
        const rows = Math.min(vectorRows, texts.length - from);
        kept.chunks.push(duckdb.create_data_chunk([textType]));
        const vector = duckdb.data_chunk_get_vector(kept.chunks.at(-1)!, 0);
        assign(vector, texts, from, rows);
        new Uint8Array(kept.words.buffer).set(duckdb.vector_get_data(vector, 16 * rows), 16 * from);
      }
      held.set(texts, kept);
    }
    return held.get(texts)!.words;
  }

  function fill(vector: Vector, column: Column, from: number, rows: number): void {
    const copy = (length: number) => duckdb.copy_data_to_vector(vector, 0, words.buffer, 0, 4 * length);
    validity.fill(2 ** 32 - 1);
    if (ArrayBuffer.isView(column)) {
      copyInto(words, new Uint32Array(column.buffer, column.byteOffset + 4 * from, rows));
      copy(rows);
      if (column instanceof Int32Array) markDays(column, from, rows, validity);
      else markFloats(column, from, rows, validity);
    } else if ('places' in column) {
      gatherTexts(wordsOf(column.texts), column.places.subarray(from, from + rows), words, validity);
      copy(4 * rows);
    } else {
      assign(vector, column, from, rows);
      for (let row = 0; row < rows; row++) if (!column[from + row]) validity[row >> 5] &= ~(1 << row);
    }
    if (validity.every((bits) => bits === 2 ** 32 - 1)) return;
    duckdb.vector_ensure_validity_writable(vector);
    duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer, 0, validity.byteLength);
  }

  await database.append(table, async (appender) => {
    const types = Array.from({ length: appender.columnCount }, (_, index) => appender.columnType(index));
    const rowsToAdd = DuckDBDataChunk.create(types);
    const { chunk } = rowsToAdd;
    let waiting = 0;
    for await (const columns of batches) {
      database.signal.throwIfAborted();
      for (let from = 0, rows = 0, length = lengthOf(columns[0]); from < length; from += rows) {
        rows = Math.min(vectorRows, length - from, groupRows - waiting);
        duckdb.data_chunk_reset(chunk);
        columns.forEach((column, index) =>
          fill(duckdb.data_chunk_get_vector(chunk, index), column, from, rows),
        );
        duckdb.data_chunk_set_size(chunk, rows);
        appender.appendDataChunk(rowsToAdd);
        waiting = (waiting + rows) % groupRows;
        if (waiting === 0) appender.flushSync();
      }
    }
  });
}

function markDays(days: Int32Array, from: number, rows: number, validity: Uint32Array): void {
  for (let row = 0; row < rows; row++) if (days[from + row] === noDay) validity[row >> 5] &= ~(1 << row);
}

function markFloats(values: Float32Array, from: number, rows: number, validity: Uint32Array): void {
  for (let row = 0; row < rows; row++)
    if (Number.isNaN(values[from + row])) validity[row >> 5] &= ~(1 << row);
}

function gatherTexts(
  texts: Uint32Array,
  places: Uint32Array,
  words: Uint32Array,
  validity: Uint32Array,
): void {
  for (let row = 0; row < places.length; row++) {
    const from = 4 * places[row];
    words[4 * row] = texts[from];
    words[4 * row + 1] = texts[from + 1];
    words[4 * row + 2] = texts[from + 2];
    words[4 * row + 3] = texts[from + 3];
    if (texts[from] === 0) validity[row >> 5] &= ~(1 << row);
  }
}
