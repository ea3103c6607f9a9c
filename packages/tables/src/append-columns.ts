import type { Vector } from '@duckdb/node-bindings';
import { noDay } from '@medvec/core';
import { copyInto } from '@medvec/kernels';
import type { Database } from './database.js';
import { duckDbApi, duckDbBindings } from './duckdb.js';

/**
 * A column of some rows. An Int32Array is of INTEGER or DATE, with `noDay` for NULL, and a Float32Array is of FLOAT,
 * with NaN for NULL.
 */
export type Column = Int32Array | Float32Array | Texts;
export type Texts = readonly (string | null)[];

export type Batches = Iterable<Column[]> | AsyncIterable<Column[]>;

/** DuckDB's vectors hold this many rows. */
const vectorRows = 2048;
/** The rows of its row groups. Where a table has uneven ones, those of a Parquet copy depend on the threads' timing. */
export const groupRows = 60 * vectorRows;

/** Copies whole vectors into a table, which is many times faster than adding a value at a time. */
export async function appendColumns(database: Database, table: string, batches: Batches): Promise<void> {
  const duckdb = duckDbBindings();
  const words = new Uint32Array(vectorRows);
  const validity = new Uint32Array(vectorRows / 32);

  function fill(vector: Vector, column: Column, from: number, rows: number): void {
    validity.fill(2 ** 32 - 1);
    if (ArrayBuffer.isView(column)) {
      copyInto(words, new Uint32Array(column.buffer, column.byteOffset + 4 * from, rows));
      duckdb.copy_data_to_vector(vector, 0, words.buffer, 0, 4 * rows);
      if (column instanceof Int32Array) markDays(column, from, rows, validity);
      else markFloats(column, from, rows, validity);
    } else {
      for (let row = 0; row < rows; row++) {
        duckdb.vector_assign_string_element(vector, row, column[from + row] ?? '');
        if (!column[from + row]) validity[row >> 5] &= ~(1 << row);
      }
    }
    if (validity.every((bits) => bits === 2 ** 32 - 1)) return;
    duckdb.vector_ensure_validity_writable(vector);
    duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer, 0, validity.byteLength);
  }

  await database.append(table, async (appender) => {
    const types = Array.from({ length: appender.columnCount }, (_, index) => appender.columnType(index));
    const rowsToAdd = duckDbApi().DuckDBDataChunk.create(types);
    const { chunk } = rowsToAdd;
    let waiting = 0;
    for await (const columns of batches) {
      database.signal.throwIfAborted();
      for (let from = 0, rows = 0, { length } = columns[0]; from < length; from += rows) {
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
