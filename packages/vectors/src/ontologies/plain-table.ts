import {
  canonicalKey,
  canonicalSystem,
  countOf,
  InputError,
  isMissing,
  knownSystems,
  type Log,
} from '@medvec/core';
import type { Row, Table, Tables } from '@medvec/tables';
import { basename } from 'node:path';
import { readKeys } from './key-column.js';

/** Which columns of a plain table to read, and how to read its bare codes. */
export interface PlainTableOptions {
  columns?: string[];
  system?: string;
}

/** Opens a table whose header may be missing, which shows by a code in the place of its first name. */
export async function openPlainTable(
  path: string,
  { columns, system }: PlainTableOptions,
  tables: Tables,
  expect: readonly string[] = [],
): Promise<Table> {
  const table = await tables.open(path, { expect: columns ?? expect });
  const [first] = table.columns;
  const isChecked = system !== undefined && knownSystems.includes(canonicalSystem(system));
  const isCode = /^\w+:\S/.test(first) || (isChecked && canonicalKey(first, system) !== undefined);
  if (columns || !isCode) return table;
  return tables.open(path, { columns: table.columns.map((_, index) => String(index + 1)) });
}

/** The columns that play these roles: those that the user names, or else those named after a role, and the rest in order. */
export function chooseColumns(table: Table, roles: readonly string[], named?: readonly string[]): string[] {
  if (named) return named.map((name, index) => table.column(name, ['columns', index]));
  const found = roles.map((role) => table.find(role).at(0));
  const rest = table.columns.filter((column) => !found.includes(column));
  if (table.columns.length === roles.length || found.every(Boolean))
    return found.map((column) => column ?? rest.shift()!);
  throw new InputError(
    `${table.path} has ${countOf(table.columns.length, 'column')}: ${table.columns.slice(0, 20).join(', ')}. ` +
      `Name those that hold the ${roles.join(', then the ')}, with \`columns\`.`,
    { option: ['columns'] },
  );
}

/** The cells of these columns. Rows with a gap in one of them are left out, and counted in the log. */
export async function readFilledRows(
  table: Table,
  columns: readonly string[],
  log: Log,
  check?: (row: Row) => void,
): Promise<string[][]> {
  const filled: string[][] = [];
  let gaps = 0;
  for await (const rows of table.batches(columns)) {
    for (const row of rows) {
      if (row.cells.some(isMissing)) gaps++;
      else {
        check?.(row);
        filled.push(row.cells);
      }
    }
  }
  if (filled.length === 0)
    throw new InputError(`${table.path} has no row with ${columns.join(' and ')} filled.`);
  if (gaps > 0)
    log.info(`${basename(table.path)}: left out ${countOf(gaps, 'row')} with no ${columns.join(' or ')}.`);
  return filled;
}

/** Each concept's groups or types, from rows of a code and a name. */
export function collectNames(
  rows: readonly string[][],
  system: string | undefined,
  place: { path: string; column: string },
  log: Log,
): Map<string, string[]> {
  const codes = rows.map(([code]) => code);
  const keys = readKeys(codes, system, { ...place, option: ['system'] }, log);
  const names = new Map<string, Set<string>>();
  for (const [code, name] of rows) {
    const key = keys.get(code);
    if (key) names.set(key, (names.get(key) ?? new Set<string>()).add(name));
  }
  return new Map([...names].map(([key, own]) => [key, [...own]]));
}
