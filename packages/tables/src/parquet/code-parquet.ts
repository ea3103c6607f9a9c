import { open } from 'node:fs/promises';
import { isoDay } from '@medvec/core';
import type { Coder } from '../code-table.js';
import type { Database } from '../database.js';
import { queryObjects } from '../results.js';
import { quotePath } from '../sql-text.js';
import { readPages } from './pages.js';
import { createdBy } from './write-parquet.js';

type Chunk = Record<'rowGroup' | 'place' | 'rows' | 'start' | 'size', number>;

const rowsAtOnce = 1 << 15;

/**
 * Codes a file that `writeParquetColumns` wrote, by numbering just its dictionaries. It gives false for any other, and
 * for a damaged one, which DuckDB then reads or describes.
 */
export async function codeParquet(
  database: Database,
  path: string,
  types: string[],
  places: readonly (number | undefined)[],
  coder: Coder,
): Promise<boolean> {
  const isReadable = places.every((place) => ['VARCHAR', 'DATE'].includes(types[place ?? -1]));
  if (!isReadable || places.length !== coder.fields) return false;
  const [about] = await queryObjects<{ created_by: string }>(
    database,
    `FROM parquet_file_metadata(${quotePath(path)})`,
  );
  if (about.created_by !== createdBy) return false;
  const chunks = await queryObjects<Chunk>(
    database,
    `SELECT row_group_id AS rowGroup, column_id AS place, row_group_num_rows AS rows, dictionary_page_offset AS start,
       total_compressed_size AS size FROM parquet_metadata(${quotePath(path)}) ORDER BY 1, 2`,
  );

  const file = await open(path);
  try {
    const longest = chunks.reduce((most, { rows }) => Math.max(most, rows), 0);
    const columns = places.map(() => new Uint32Array(longest));
    const block = new Uint32Array(rowsAtOnce * places.length);
    const dates = new Map<number, string>();
    const dateOf = (day: number) => dates.get(day) ?? dates.set(day, isoDay(day)).get(day)!;
    for (let first = 0; first < chunks.length; first += types.length) {
      database.signal.throwIfAborted();
      const { rows } = chunks[first];
      const numbers: Uint32Array[] = [];
      for (const [field, place] of places.entries()) {
        const { start, size } = chunks[first + place!];
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, start);
        const values = readPages(
          buffer.subarray(0, bytesRead),
          types[place!] === 'VARCHAR',
          columns[field].subarray(0, rows),
        );
        const texts = values.map((value) => (typeof value === 'number' ? dateOf(value) : (value ?? '')));
        numbers.push(await coder.number(field, texts));
      }
      for (let from = 0; from < rows; from += rowsAtOnce) {
        const to = Math.min(rows, from + rowsAtOnce);
        columns.forEach((column, field) =>
          gather(column.subarray(from, to), numbers[field], block.subarray(field), places.length),
        );
        coder.add(block.subarray(0, (to - from) * places.length));
      }
    }
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  } finally {
    await file.close();
  }
}

function gather(places: Uint32Array, numbers: Uint32Array, into: Uint32Array, stride: number): void {
  for (let row = 0; row < places.length; row++) {
    if (places[row] >= numbers.length) throw new RangeError('A place lies outside the dictionary.');
    into[row * stride] = numbers[places[row]];
  }
}
