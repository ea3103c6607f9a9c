import { writeAtomically, writePieces, type WriteOptions } from './atomic-write.js';
import type { ColumnType, Database, Value } from './database.js';
import { joinCells } from './join-cells.js';
import { quoteText } from './sql-text.js';

export type Rows = Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>;

/** One line of CSV, with its line end. Text that a spreadsheet would run as a formula gets a leading `'`. */
export function formatRow(cells: readonly Value[], delimiter = ','): string {
  const isFormula = (text: string) => /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?\d+(\.\d+)?$/.test(text);
  const safe = (cell: Value) =>
    typeof cell === 'string' && isFormula(cell) ? `'${cell}` : String(cell ?? '');
  return joinCells(cells.map(safe), delimiter);
}

/** A cell that `formatRow` wrote, without the `'` that it may have added. */
export function unguarded(cell: string): string {
  return cell.replace(/^'(?=\s*[=+\-@])/, '');
}

/** Writes CSV, or TSV if the name ends in .tsv, and gzip if in .gz. The file appears only once it is whole. */
export function writeDelimited(
  path: string,
  header: readonly string[],
  rows: Rows,
  options?: WriteOptions,
): Promise<void> {
  const delimiter = /\.tsv(\.gz)?$/i.test(path) ? '\t' : ',';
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
  await writeAtomically(
    path,
    (draft) =>
      database.run(
        `COPY ${table} TO ${quoteText(draft)} (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)`,
      ),
    options,
  );
  await database.run(`DROP TABLE ${table}`);
}
