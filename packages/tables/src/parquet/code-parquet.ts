// Parquet mostly keeps a column as indexes into a dictionary. DuckDB would write out the text of every row, so such a
// file is read here. DuckDB is left with the others, and with saying what is wrong with a damaged one.

import { open } from 'node:fs/promises';
import type { CellPlaces, RowCoder } from '@medvec/kernels';
import { distinctCells } from '../distinct-cells.js';
import { PageCoder } from './page-coder.js';
import { readColumns } from './read-columns.js';

export interface ParquetCoding {
  coder: RowCoder;
  places: CellPlaces;
  /** DuckDB's name for the type of each of the file's columns. */
  types: readonly string[];
  signal: AbortSignal;
}

/** Codes a Parquet file from its bytes, or gives up with false. */
export async function codeParquet(
  path: string,
  { coder, places, types, signal }: ParquetCoding,
): Promise<boolean> {
  const { distinct: wanted, places: columnOf } = distinctCells(places);
  if (wanted.length === 0) return false;
  const columns = wanted.map((place) => ({
    place,
    type: types[place],
    isDate: coder.steps.every(({ isDate }, step) => isDate || places[step] !== place),
  }));
  const pages = new PageCoder(coder, columnOf, wanted.length);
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
