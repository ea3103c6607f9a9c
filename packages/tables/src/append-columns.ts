import type { Batches, Texts } from './columns-of-rows.js';
import type { Database } from './database.js';
import { duckDbApi, duckDbBindings } from './duckdb.js';

const vectorRows = 2048;

/** Copies whole vectors of INTEGER, never NULL, and of VARCHAR, NULL where empty, into a table. */
export async function appendColumns(
  database: Database,
  table: string,
  batches: Batches<Int32Array | Texts>,
): Promise<void> {
  const duckdb = duckDbBindings();
  const { DuckDBDataChunk } = duckDbApi();
  const numbers = new Int32Array(vectorRows);
  const validity = new Int32Array(vectorRows / 32);
  await database.append(table, async (appender) => {
    const types = Array.from({ length: appender.columnCount }, (_, index) => appender.columnType(index));
    const some = DuckDBDataChunk.create(types);
    for await (const columns of batches) {
      database.signal.throwIfAborted();
      for (let from = 0; from < columns[0].length; from += vectorRows) {
        const rows = Math.min(vectorRows, columns[0].length - from);
        duckdb.data_chunk_reset(some.chunk);
        columns.forEach((column, index) => {
          const vector = duckdb.data_chunk_get_vector(some.chunk, index);
          if (column instanceof Int32Array) {
            numbers.set(column.subarray(from, from + rows));
            return duckdb.copy_data_to_vector(vector, 0, numbers.buffer, 0, 4 * rows);
          }
          validity.fill(0);
          for (let row = 0; row < rows; row++) {
            if (!column[from + row]) continue;
            duckdb.vector_assign_string_element(vector, row, column[from + row]!);
            validity[row >> 5] |= 1 << row;
          }
          duckdb.vector_ensure_validity_writable(vector);
          duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer, 0, validity.byteLength);
        });
        duckdb.data_chunk_set_size(some.chunk, rows);
        appender.appendDataChunk(some);
      }
    }
  });
}
