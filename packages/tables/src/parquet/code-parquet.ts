// Parquet mostly keeps a column as indexes into a dictionary. DuckDB would write out the text of every row, so such a
// file is read here. DuckDB is left with the others, and with saying what is wrong with a damaged one.

import { open } from 'node:fs/promises';
import type { RowCoder } from '@medvec/kernels';
import { PageCoder } from './page-coder.js';
import { readColumns } from './read-columns.js';

export interface ParquetCoding {
  coder: RowCoder;
  /** For each step, its column's place in the file. */
  places: readonly (number | undefined)[];
  /** DuckDB's name for the type of each of the file's columns. */
  types: readonly string[];
  signal: AbortSignal;
}

/** Codes a Parquet file from its bytes, or gives up with false. */
export async function codeParquet(
  path: string,
  { coder, places, types, signal }: ParquetCoding,
): Promise<boolean> {
  const wanted = [...new Set(places)].filter((place) => place !== undefined);
  if (wanted.length === 0) return false;
  const columns = wanted.map((place) => ({
    place,
    type: types[place],
    isDate: coder.steps.every(({ isDate }, step) => isDate || places[step] !== place),
  }));
  const pages = new PageCoder(
    coder,
    places.map((place) => (place === undefined ? undefined : wanted.indexOf(place))),
    wanted.length,
  );
  const file = await open(path);
  try {
    const batches = readColumns(file, columns, pages.limits);
    for (;;) {
      signal.throwIfAborted();
      const next = await batches.next().catch(() => undefined);
      if (!next || next.done) return next !== undefined;
      await pages.code(next.value);
    }
  } finally {
    await file.close();
  }
}
