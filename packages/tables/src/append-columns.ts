import type { Vector } from '@duckdb/node-bindings';
import { noDay } from '@medvec/core';
import { copyInto } from '@medvec/kernels';
import type { Batches, Texts } from './column-batches.js';
import type { Database } from './database.js';
import { duckDbApi, duckDbBindings } from './duckdb.js';

/** DuckDB's vectors hold this many rows. */
const vectorRows = 2048;

/** Copies whole vectors into a table, which is many times faster than adding a value at a time. */
export async function appendColumns(
  database: Database,
  table: string,
  batches: Batches<Int32Array | Texts>,
): Promise<void> {
  const duckdb = duckDbBindings();
  const words = new Int32Array(vectorRows);
  const validity = new Uint32Array(vectorRows / 32);

  function fill(vector: Vector, column: Int32Array | Texts, from: number, rows: number): void {
    const markNull = (row: number) => (validity[row >> 5] &= ~(1 << row));
    validity.fill(2 ** 32 - 1);
    if (column instanceof Int32Array) {
      copyInto(words, column.subarray(from, from + rows));
      duckdb.copy_data_to_vector(vector, 0, words.buffer, 0, 4 * rows);
      for (let row = 0; row < rows; row++) if (words[row] === noDay) markNull(row);
    } else {
      for (let row = 0; row < rows; row++) {
        const text = column[from + row];
        if (text) duckdb.vector_assign_string_element(vector, row, text);
        else markNull(row);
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
    for await (const columns of batches) {
      database.signal.throwIfAborted();
      for (let from = 0; from < columns[0].length; from += vectorRows) {
        const rows = Math.min(vectorRows, columns[0].length - from);
        duckdb.data_chunk_reset(chunk);
        columns.forEach((column, index) =>
          fill(duckdb.data_chunk_get_vector(chunk, index), column, from, rows),
        );
        duckdb.data_chunk_set_size(chunk, rows);
        appender.appendDataChunk(rowsToAdd);
      }
    }
  });
}
