import { writePieces, type WriteOptions } from './atomic-write.js';
import type { Batches, OutputType } from './column-batches.js';
import type { Value } from './database.js';
import { delimitedColumns } from './delimited-columns.js';
import { formatRow } from './format-row.js';
import { parquetColumns } from './parquet/write-groups.js';

export type Rows = Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>;

/** Writes CSV, or TSV if the name ends in .tsv, and gzip if in .gz. The file appears only once it is whole. */
export function writeDelimited(
  path: string,
  header: readonly string[],
  rows: Rows,
  options?: WriteOptions,
): Promise<void> {
  const delimiter = delimiterOf(path);
  async function* text() {
    let piece = formatRow(header, delimiter);
    for await (const row of rows) {
      piece += formatRow(row, delimiter);
      if (piece.length < 1 << 16) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
  return writePieces(path, text(), options);
}

/** Writes Parquet, or else as `writeDelimited`, by the file's name. */
export function writeColumns(
  path: string,
  columns: Record<string, OutputType>,
  batches: Batches,
  options?: WriteOptions,
): Promise<void> {
  const pieces = /\.parquet$/i.test(path)
    ? parquetColumns(columns, batches)
    : delimitedColumns(columns, batches, delimiterOf(path));
  return writePieces(path, pieces, options);
}

function delimiterOf(path: string): string {
  return /\.tsv(\.gz)?$/i.test(path) ? '\t' : ',';
}
