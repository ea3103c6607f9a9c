import type { DuckDBDataChunk, DuckDBValue } from '@duckdb/node-api';
import type { Database, Value } from './database.js';
import { duckDbBindings } from './duckdb.js';

export type NumberColumn = Int32Array | Uint32Array | Float64Array;

/** Rows of plain values. Counts arrive as numbers, and dates and other types as their text. */
export function streamRows(database: Database, sql: string): AsyncGenerator<Value[][]> {
  return database.chunks(sql, plainRows);
}

export async function queryObjects<Result>(database: Database, sql: string): Promise<Result[]> {
  const objects: Result[] = [];
  const toObjects = (chunk: DuckDBDataChunk, from: number, names: string[]) =>
    plainRows(chunk, from).map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
  for await (const batch of database.chunks(sql, toObjects)) objects.push(...(batch as Result[]));
  return objects;
}

/** A column at a time, which takes half as long as the library's own `getRows`. */
function plainRows(chunk: DuckDBDataChunk, from: number): Value[][] {
  const rows = Array.from({ length: chunk.rowCount - from }, (): Value[] => []);
  for (let column = 0; column < chunk.columnCount; column++) {
    const vector = chunk.getColumnVector(column);
    for (let row = 0; row < rows.length; row++) rows[row].push(plain(vector.getItem(from + row)));
  }
  return rows;
}

function plain(value: DuckDBValue): Value {
  if (typeof value === 'bigint') return Number(value);
  return typeof value === 'object' && value ? String(value) : value;
}

/** Copies whole vectors, which is several times faster than reading them a value at a time. */
export async function* streamNumbers(database: Database, sql: string): AsyncGenerator<NumberColumn[]> {
  const duckdb = duckDbBindings();
  const arrays = new Map<number, typeof Int32Array | typeof Uint32Array | typeof Float64Array>([
    [duckdb.Type.INTEGER, Int32Array],
    [duckdb.Type.UINTEGER, Uint32Array],
    [duckdb.Type.DOUBLE, Float64Array],
  ]);
  yield* database.chunks(sql, ({ chunk, rowCount }, from, names) =>
    names.map((name, index) => {
      const vector = duckdb.data_chunk_get_vector(chunk, index);
      const Column = arrays.get(duckdb.get_type_id(duckdb.vector_get_column_type(vector)));
      if (!Column) throw new TypeError(`Cast ${name} to INTEGER, UINTEGER or DOUBLE.`);
      const bytes = duckdb.vector_get_data(vector, rowCount * Column.BYTES_PER_ELEMENT);
      return new Column(new Uint8Array(bytes).buffer).subarray(from);
    }),
  );
}
