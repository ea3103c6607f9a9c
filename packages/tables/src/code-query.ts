import { formatCount, InputError } from '@medvec/core';
import { codingLimits, copyInto, type CellPlaces, type RowCoder } from '@medvec/kernels';
import type { Database } from './database.js';
import { duckDbBindings } from './duckdb.js';

/** A longer text lies elsewhere, and its cell has the address. */
const longestInCell = 12;
const columnWords = 4 * codingLimits.rows;

/** Codes the result of a query, whose columns are all VARCHAR. `places` gives each step's column, and `restart` is as for `chunks`. */
export async function codeQuery(
  coder: RowCoder,
  database: Database,
  select: string,
  places: CellPlaces,
  restart?: () => Promise<void>,
) {
  const duckdb = duckDbBindings();
  const { cells, cellText } = coder;
  const cellBytes = new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);
  const address = new Uint32Array(2);

  /** Copies the long texts of a column, a run of adjoining ones at a time. Gives the room taken, or Infinity. */
  function fetchTexts(first: number, rows: number, taken: number): number {
    let length = 0;
    const fetch = () => {
      if (length > 0 && taken + length <= cellText.length)
        copyInto<Uint8Array>(cellText, duckdb.get_data_from_pointer(address.buffer, 0, length), taken);
      taken += length;
      length = 0;
    };
    for (let at = first; at < first + 4 * rows; at += 4) {
      if (cells[at] <= longestInCell) continue;
      if (cells[at + 2] !== address[0] + length || cells[at + 3] !== address[1] || length === 0) {
        fetch();
        address[0] = cells[at + 2];
        address[1] = cells[at + 3];
      }
      cells[at + 2] = cellText.byteOffset + taken + length;
      length += cells[at];
    }
    fetch();
    return taken;
  }

  for await (const { chunk, from } of database.chunks(select, (chunk, from) => ({ chunk, from }), restart)) {
    const code = async (first: number, end: number): Promise<void> => {
      let taken = 0;
      for (let column = 0; column < chunk.columnCount; column++) {
        const vector = duckdb.data_chunk_get_vector(chunk.chunk, column);
        copyInto(
          cellBytes,
          duckdb.vector_get_data(vector, 16 * end).subarray(16 * first),
          4 * column * columnWords,
        );
        const validity = duckdb.vector_get_validity(vector, 8 * Math.ceil(end / 64)) as Uint8Array | null;
        if (validity) emptyNulls(cells.subarray(column * columnWords), validity, first, end);
        taken = fetchTexts(column * columnWords, end - first, taken);
      }
      if (taken <= cellText.length)
        return coder.codeColumns(end - first, chunk.columnCount, places, longestInCell);
      if (end - first === 1)
        throw new InputError(`A row is longer than the limit of ${formatCount(cellText.length)} bytes.`);
      await code(first, (first + end) >> 1);
      await code((first + end) >> 1, end);
    };
    await code(from, chunk.rowCount);
  }
}

function emptyNulls(cells: Uint32Array, validity: Uint8Array, first: number, end: number): void {
  for (let row = first; row < end; row++) {
    if (validity[row >> 3] === 0xff) row |= 7;
    else if (!(validity[row >> 3] & (1 << (row & 7)))) cells[4 * (row - first)] = 0;
  }
}

/** Codes rows of text that came from one of the coder's `texts`, so that they fit. A row has a cell for each step. */
export async function codeRows(coder: RowCoder, rows: string[][]): Promise<void> {
  const { cells, cellText } = coder;
  for (let first = 0; first < rows.length; first += codingLimits.rows) {
    const some = rows.slice(first, first + codingLimits.rows);
    let taken = 0;
    some.forEach((row, index) => {
      row.forEach((text, column) => {
        const at = column * columnWords + 4 * index;
        cells[at] = cellText.write(text, taken);
        cells[at + 2] = cellText.byteOffset + taken;
        taken += cells[at];
      });
    });
    await coder.codeColumns(some.length, some[0].length, [...some[0].keys()]);
  }
}
