import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { appendColumns } from './append-columns.js';
import type { Batches, Texts } from './column-batches.js';
import { glanceBytes, readBytes } from './bytes.js';
import { codeTable, type CodedTable, type Coding } from './code-table.js';
import { Database, type ColumnType, type DatabaseSettings, type Value } from './database.js';
import { openDelimited } from './delimited.js';
import type { Hints } from './layout.js';
import { NumberFile } from './number-file.js';
import { queryObjects, streamNumbers, streamRows, type NumberColumn } from './results.js';
import { openJson, openParquet } from './structured.js';
import { Table, type Format } from './table.js';
import { readLines, readText } from './text.js';
import { openWorkbook } from './workbook.js';
import type { Rows } from './write.js';

/** The reader of users' files, and SQL over them. Give it one statement at a time, and no TEMP tables. */
export interface Tables {
  /** Opens a delimited, Parquet, JSON or .xlsx file, gzip or not. Its content tells which. */
  open(path: string, hints?: Hints): Promise<Table>;
  lines(path: string): AsyncIterable<string>;
  text(path: string): Promise<string>;
  run(sql: string): Promise<void>;
  /** A small result, whole. Counts arrive as numbers, and dates as text. */
  query<Result = Record<string, Value>>(sql: string): Promise<Result[]>;
  /** A result of any size, some rows at a time. */
  stream<Result = Value[]>(sql: string): AsyncIterable<Result[]>;
  /** As `stream`, a typed array a column. Each must be INTEGER, UINTEGER or DOUBLE, and never NULL. */
  numbers(sql: string): AsyncIterable<NumberColumn[]>;
  /** Copies rows into a new SQL table, and gives its name. */
  load(columns: Record<string, ColumnType>, rows: Rows): Promise<string>;
  /** As `load`, from columns, which is many times faster. */
  loadColumns(columns: Record<string, ColumnType>, batches: Batches<Int32Array | Texts>): Promise<string>;
  /** Reads rows once, into a number for each field. It is the quickest way through large files. */
  code(coding: Coding): Promise<CodedTable>;
  /** A name that no other table or view has. */
  uniqueName(stem: string): string;
  /** The path for a new file that only the owner can reach, and that `close` removes. */
  scratchFile(extension: string): string;
  /** Stops DuckDB, and removes what it kept in the scratch folder. */
  close(): Promise<void>;
}

export function createTables(settings: DatabaseSettings): Tables {
  const database = new Database(settings);
  const { signal, threads } = settings;
  const kernels = createKernels({ threads, signal: database.signal });
  const numberFiles: NumberFile[] = [];
  const numberFile = () => numberFiles[numberFiles.push(new NumberFile(database.scratchFile('numbers'))) - 1];
  return {
    open: async (path, hints = {}) => new Table(path, await openFormat(database, resolve(path), hints)),
    lines: (path) => readLines(path, { signal }),
    text: (path) => readText(path, { signal }),
    run: (sql) => database.run(sql),
    query: (sql) => queryObjects(database, sql),
    stream: <Result>(sql: string) => streamRows(database, sql) as AsyncIterable<Result[]>,
    numbers: (sql) => streamNumbers(database, sql),
    load: (columns, rows) => database.load(columns, rows),
    code: (coding) => codeTable(database, kernels, numberFile(), coding),
    async loadColumns(columns, batches) {
      const name = await database.create(columns);
      await appendColumns(database, name, batches);
      return name;
    },
    uniqueName: (stem) => database.uniqueName(stem),
    scratchFile: (extension) => database.scratchFile(extension),
    async close() {
      await database.close();
      await kernels.close();
      for (const file of numberFiles) await file.close();
      await rm(database.folder, { recursive: true, force: true });
    },
  };
}

const unreadable: [signature: RegExp, what: string][] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, 'an old .xls workbook, or one with a password. Save it as .xlsx or CSV'],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf)/, 'compressed, but not by gzip. Unpack it first'],
  [/^[^]{12}\xc2\xea\x81\x60|^HEADER RECORD\*{7}/, 'a SAS file. Export it as CSV or Parquet'],
];

async function openFormat(database: Database, path: string, hints: Hints): Promise<Format> {
  let start = '';
  for await (const bytes of readBytes(path, undefined, glanceBytes)) {
    start = bytes.toString('latin1', 0, 256);
    break;
  }
  if (/^PAR1[^\w,;|\t ]/.test(start)) return openParquet(database, path, hints);
  if (start.startsWith('PK\x03\x04')) return openWorkbook(database, path, hints);
  if (/^(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"/.test(start)) return openJson(database, path, hints);
  const refusal = unreadable.find(([signature]) => signature.test(start));
  if (refusal) throw new InputError(`${path} is ${refusal[1]}.`);
  return openDelimited(database, path, hints);
}
