import { writeFile } from 'node:fs/promises';
import { once } from '@medvec/core';
import type { RowCoder } from '@medvec/kernels';
import { glanceBytes, isGzip } from './bytes.js';
import { codeLines } from './code-lines.js';
import type { Database } from './database.js';
import { joinCells } from './join-cells.js';
import { findLayout, isWholeRow, type Hints, type Layout } from './layout.js';
import { numberSimpleRows } from './numbered-rows.js';
import { isPlainCsv, usualLineBytes } from './plain-csv.js';
import { isBlank, RowSplitter, type Row } from './records.js';
import { quotePath, quoteName, quoteText } from './sql-text.js';
import type { Format, Ragged } from './table.js';
import { readLineBatches } from './text.js';

const sample = { lines: 500, characters: 1 << 20 };
const mostRaggedNamed = 10;

/** `shownAs` names the user's own file, where `path` is a copy of it. */
export async function openDelimited(database: Database, path: string, hints: Hints, shownAs = path) {
  const lines: string[] = [];
  let characters = 0;
  const isEnough = () =>
    lines.length === sample.lines || (characters > sample.characters && lines.length > 1);
  for await (const batch of readLineBatches(path, { signal: database.signal, chunkBytes: glanceBytes })) {
    for (let i = 0; i < batch.length && !isEnough(); i++) {
      lines.push(batch[i]);
      characters += batch[i].length;
    }
    if (isEnough()) break;
  }
  return new DelimitedFile(database, path, findLayout(shownAs, lines, hints), hints.verbatim);
}

/**
 * DuckDB reads a plain file where it lies. Of any other it gets a tidy copy, made by our own splitter. So it does
 * if it objects to an encoding or to mixed line ends, and the statement then runs again.
 */
class DelimitedFile implements Format {
  readonly columns: string[];
  ragged: Ragged | undefined;
  private readonly view: string;

  constructor(
    private readonly database: Database,
    private readonly path: string,
    private readonly layout: Layout,
    private readonly verbatim = false,
  ) {
    this.columns = layout.columns;
    this.view = database.uniqueName('file');
  }

  async *batches(indices: number[], onRagged: (row: Row) => void): AsyncGenerator<Row[]> {
    const { skip } = this.layout;
    const splitter = new RowSplitter(
      this.layout,
      this.layout.cells,
      this.verbatim ? (cell) => cell.trimEnd() : undefined,
    );
    const select = (rows: Row[]) => this.wholeRows(rows, indices, onRagged);
    let toSkip = skip;
    for await (const lines of readLineBatches(this.path, {
      signal: this.database.signal,
      keepReturns: this.verbatim,
    })) {
      yield select(splitter.split(lines.slice(toSkip)));
      toSkip = Math.max(0, toSkip - lines.length);
    }
    yield select(splitter.split([], true));
  }

  async code(places: (number | undefined)[], coder: RowCoder): Promise<boolean> {
    const ragged: Ragged = { count: 0, lines: [] };
    const all = [...this.columns.keys()];
    const judge = (rows: Row[]) => this.wholeRows(rows, all, (row) => countRagged(ragged, row));
    const { signal } = this.database;
    if (this.verbatim || !(await codeLines(this.path, this.layout, { coder, places, signal }, judge)))
      return false;
    this.ragged = ragged;
    return true;
  }

  /** These cells of the rows that hold data. The lines of `rows` count from the one after the header. */
  private wholeRows(rows: Row[], indices: number[], onRagged: (row: Row) => void): Row[] {
    const { header, skip } = this.layout;
    // Files joined end to end repeat their header.
    const isHeader = ({ cells }: Row) =>
      header.length > 1 && header.every((name, i) => name === cells[i]?.trimStart());
    const selected: Row[] = [];
    for (const row of rows) {
      if (isBlank(row) || isHeader(row)) continue;
      const line = row.line + skip;
      if (!isWholeRow(row.cells, this.layout)) onRagged({ cells: row.cells, line });
      else selected.push({ cells: indices.map((index) => row.cells[index]), line });
    }
    return selected;
  }

  async *numbered(indices: number[]) {
    return !this.verbatim && (yield* numberSimpleRows(this.path, this.layout, indices, this.database.signal));
  }

  /** It takes a pass over the file, which `code` has no need of. */
  readonly relation = once(() => {
    this.database.defineOnUse(this.view, () => this.prepareView());
    return Promise.resolve(this.view);
  });

  private async prepareView(): Promise<void> {
    const isPlain = this.layout.regular && (await isPlainCsv(this.path, this.layout, this.database.signal));
    if (!isPlain) await this.useTidyCopy();
    else {
      this.database.onFailure(async (message) => {
        if (!message.includes(this.path) && !message.includes('Parallel CSV Reader')) return false;
        await this.useTidyCopy();
        return true;
      });
      await this.defineView(this.path, this.layout);
    }
  }

  private readonly useTidyCopy = once(async () => {
    const copy = this.database.scratchFile('csv');
    const ragged: Ragged = { count: 0, lines: [] };
    const batches = this.batches([...this.columns.keys()], (row) => countRagged(ragged, row));
    let longest = 0;
    async function* text() {
      for await (const rows of batches) {
        const lines = rows.map(({ cells }) => joinCells(cells, ','));
        longest = lines.reduce((most, line) => Math.max(most, line.length), longest);
        yield lines.join('');
      }
    }
    await writeFile(copy, text(), { mode: 0o600 });
    this.ragged = ragged;
    const layout = { delimiter: ',', quotes: '"', skip: 0, cells: this.columns.length, header: [] };
    await this.defineView(copy, layout, Math.max(usualLineBytes, 3 * longest));
  });

  private async defineView(
    path: string,
    layout: Omit<Layout, 'columns' | 'regular'>,
    lineBytes = usualLineBytes,
  ) {
    const types = Array.from({ length: layout.cells }, (_, index) => `c${index}: 'VARCHAR'`);
    const names = this.columns.map((name, index) => `c${index} AS ${quoteName(name)}`);
    const quote = quoteText(layout.quotes);
    await this.database.runNow(`
      CREATE OR REPLACE VIEW ${this.view} AS SELECT ${names.join(', ')}
      FROM read_csv(${quotePath(path)}, columns = {${types.join(', ')}},
        delim = ${quoteText(layout.delimiter)}, quote = ${quote}, escape = ${quote}, skip = ${layout.skip},
        compression = '${(await isGzip(path)) ? 'gzip' : 'none'}', header = false, auto_detect = false,
        strict_mode = true, hive_partitioning = false, max_line_size = ${lineBytes})
      ${exceptHeader(layout.header)}`);
  }
}

function countRagged(ragged: Ragged, { line }: Row): void {
  if (ragged.count++ < mostRaggedNamed) ragged.lines.push(line);
}

/** Leaves out a repeated header by its last two names, so that SQL need not read every column to tell. */
function exceptHeader(header: string[]): string {
  const named = [...header.entries()].filter(([, name]) => name !== '').slice(-2);
  if (named.length < 2) return '';
  const differs = named.map(
    ([index, name]) => `trim(c${index}, ' \ufeff') IS DISTINCT FROM ${quoteText(name)}`,
  );
  const [last, name] = named[1];
  // Trimming every row would cost as much as parsing it.
  return `WHERE CASE WHEN suffix(c${last}, ${quoteText(name)}) THEN ${differs.join(' OR ')} ELSE true END`;
}
