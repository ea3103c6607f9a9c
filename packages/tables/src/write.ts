import { appendColumns, type Batches } from './append-columns.js';
import { writeAtomically, writePieces, type WriteOptions } from './atomic-write.js';
import type { ColumnType, Database, Value } from './database.js';
import { delimitedColumns } from './delimited-columns.js';
import { formatRow } from './format-row.js';
import { quoteText } from './sql-text.js';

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

export async function writeParquet(
  database: Database,
  path: string,
  columns: Record<string, ColumnType>,
  rows: Rows,
  options?: WriteOptions,
): Promise<void> {
  await copyToParquet(database, await database.load(columns, rows), path, options);
}

export async function writeColumns(
  database: Database,
  path: string,
  columns: Record<string, ColumnType>,
  batches: Batches,
  options?: WriteOptions,
): Promise<void> {
  if (!/\.parquet$/i.test(path))
    return writePieces(path, delimitedColumns(columns, batches, delimiterOf(path)), options);
  const table = await database.create(columns);
  await appendColumns(database, table, batches);
  await copyToParquet(database, table, path, options);
}

function delimiterOf(path: string): string {
  return /\.tsv(\.gz)?$/i.test(path) ? '\t' : ',';
}

async function copyToParquet(database: Database, table: string, path: string, options?: WriteOptions) {
  const format = 'FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, USE_TMP_FILE false';
  await writeAtomically(
    path,
    (draft) => database.run(`COPY ${table} TO ${quoteText(draft)} (${format})`),
    options,
  );
  await database.run(`DROP TABLE ${table}`);
}
