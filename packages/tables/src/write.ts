import { groupRows, type Batches } from './append-columns.js';
import { writeAtomically, writePieces, type WriteOptions } from './atomic-write.js';
import type { ColumnType, Database, Value } from './database.js';
import { delimitedColumns } from './delimited-columns.js';
import { formatRow } from './format-row.js';
import { stageColumns, type OutputType } from './parquet-columns.js';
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
  const table = await database.load(columns, rows);
  await writeAtomically(path, (draft) => database.run(copyToParquet(table, draft)), options);
  await database.run(`DROP TABLE ${table}`);
}

export async function writeColumns(
  database: Database,
  path: string,
  columns: Record<string, OutputType>,
  batches: Batches,
  options?: WriteOptions,
): Promise<void> {
  if (!/\.parquet$/i.test(path))
    return writePieces(path, delimitedColumns(columns, batches, delimiterOf(path)), options);
  const { select, drop } = await stageColumns(database, columns, batches);
  // Floats seldom repeat, and the search for repeats takes longer than all the rest. They come in wide rows.
  const settings = Object.values(columns).includes('FLOAT')
    ? ['DICTIONARY_SIZE_LIMIT 0', `ROW_GROUP_SIZE ${groupRows / 6}`]
    : [];
  await writeAtomically(path, (draft) => database.run(copyToParquet(select, draft, settings)), options);
  await drop();
}

function delimiterOf(path: string): string {
  return /\.tsv(\.gz)?$/i.test(path) ? '\t' : ',';
}

function copyToParquet(table: string, path: string, settings: string[] = []): string {
  const all = [
    'FORMAT parquet',
    'COMPRESSION zstd',
    'COMPRESSION_LEVEL 1',
    'USE_TMP_FILE false',
    'PRESERVE_ORDER true',
    ...settings,
  ];
  return `COPY ${table} TO ${quoteText(path)} (${all.join(', ')})`;
}
