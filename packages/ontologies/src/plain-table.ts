import { basename } from 'node:path';
import {
  canonicalKey,
  canonicalSystem,
  checkSystemRule,
  isMissing,
  knownSystems,
  placeCode,
  readKeys,
} from '@medvec/codes';
import type { SystemRule } from '@medvec/codes';
import { countOf, InputError, message, total, type Log, type OptionPath } from '@medvec/core';
import { recordsColumn, type Row, type Table, type Tables } from '@medvec/tables';

/** Which columns of a plain table to read, and how to read its bare codes: one way, or one for each column. */
interface PlainTableOptions {
  columns?: string[];
  system?: SystemRule | (SystemRule | undefined)[];
}

/** A column of codes. `option` is the one that gives its system. */
export interface Codes {
  column: string;
  system: SystemRule | undefined;
  option?: OptionPath;
}

interface Columns {
  codes: Codes[];
  filled?: string[];
  optional?: string[];
  /** The caller counts the patients of each text, so the table may be records. */
  isGated?: boolean;
}

/** Opens a table whose header may be missing, which shows by a code in the place of its first name. */
export async function openPlainTable(
  path: string,
  { columns, system: given }: PlainTableOptions,
  tables: Tables,
  expect: readonly string[] = [],
): Promise<Table> {
  const table = await tables.open(path, { expect: [...(columns ?? expect), ...systemColumns(given)] });
  const [[first], [system]] = [table.columns, [given].flat()];
  const isChecked = typeof system === 'string' && knownSystems.includes(canonicalSystem(system));
  const isCode = /^\w+:\S/.test(first) || (isChecked && canonicalKey(first, system) !== undefined);
  if (columns || !isCode) return table;
  return tables.open(path, { columns: table.columns.map((_, index) => String(index + 1)) });
}

function systemColumns(system: PlainTableOptions['system']): string[] {
  return [system].flat().flatMap((rule) => (typeof rule === 'object' && rule.column) || []);
}

/** The table's columns, but for those that only tell a code's system. */
export function columnsBeside(table: Table, system: PlainTableOptions['system']): string[] {
  const telling = systemColumns(system).flatMap((name) => table.find(name));
  return table.columns.filter((column) => !telling.includes(column));
}

/** The columns that play these roles: those that the user names, or else those named after a role, and the rest in order. */
export function chooseColumns(
  table: Table,
  roles: readonly string[],
  { columns, system }: PlainTableOptions,
): string[] {
  if (columns) return columns.map((name, index) => table.column(name, ['columns', index]));
  const found = roles.map((role) => table.find(role).at(0));
  const free = columnsBeside(table, system);
  const rest = free.filter((column) => !found.includes(column));
  if (free.length === roles.length || found.every(Boolean))
    return found.map((column) => column ?? rest.shift()!);
  throw new InputError(
    `${table.path} has ${countOf(table.columns.length, 'column')}: ${table.columns.slice(0, 20).join(', ')}. ` +
      `Name those that hold the ${roles.join(', then the ')}, with \`columns\`.`,
    { option: ['columns'] },
  );
}

/**
 * Rows of the keys of `codes`, then the cells of `filled`, then those of `optional`. A row with a gap, or with a
 * cell that is no code, is left out and counted in the log.
 */
export async function readKeyedRows(
  table: Table,
  columns: Columns,
  log: Log,
  check?: (row: Row) => void,
): Promise<string[][]> {
  return withKeys(await readFilledRows(table, columns, log, check), columns.codes, table.path, log);
}

/** As `readKeyedRows`, with the codes as written, and last for each the cell that tells its system. */
export async function readFilledRows(
  table: Table,
  { codes, filled = [], optional = [], isGated }: Columns,
  log: Log,
  check?: (row: Row) => void,
): Promise<string[][]> {
  const needed = [...codes.map(({ column }) => column), ...filled];
  const telling = codes.map(({ column, system, option = ['system'] }) => {
    const [fault] = system === undefined ? [] : checkSystemRule(system);
    if (fault) throw new InputError(fault.message, { option: [...option, ...fault.option] });
    return table.column(systemColumns(system)[0] ?? column, option);
  });
  const records = recordsColumn(table, [...needed, ...optional, ...telling]);
  if (records && !isGated) {
    throw new InputError(
      `${table.path} has the column "${records.name}", so it seems to hold patients' records, whose text must not be ` +
        'passed on. Give a table that has only what is true of the codes, without that column.',
    );
  }
  const rows: string[][] = [];
  let gaps = 0;
  for await (const batch of table.batches([...needed, ...optional, ...telling])) {
    for (const row of batch) {
      if (row.cells.slice(0, needed.length).some(isMissing)) gaps++;
      else {
        check?.(row);
        rows.push(row.cells);
      }
    }
  }
  if (rows.length === 0)
    throw new InputError(`${table.path} has no row with ${needed.join(' and ')} filled.`);
  if (gaps > 0)
    log.info(`${basename(table.path)}: left out ${countOf(gaps, 'row')} with no ${needed.join(' or ')}.`);
  return rows;
}

/** The rows whose first cells are codes, with keys in their place. Where columns tell the systems, they come last. */
export function withKeys(rows: string[][], codes: Codes[], path: string, log: Log): string[][] {
  const keys = codes.map(({ column, system, option = ['system'] }, index) => {
    const isTold = systemColumns(system).length > 0;
    const cells = rows.map((row) => {
      if (!isTold) return row[index];
      const placed = placeCode(system!, row.at(index - codes.length)!, row[index]);
      return placed.system && `${placed.system}:${placed.code}`;
    });
    const placed = cells.filter((cell) => cell !== undefined);
    if (placed.length < cells.length) {
      const finding = message`\`system\` gives no system to ${total(cells.length - placed.length, 'code')} in ${basename(path)}`;
      if (placed.length === 0) throw new InputError(`${String(finding)}. Check its \`values\`.`, { option });
      log.warn(message`${finding}, which are left out.`);
    }
    const keyOf = readKeys(placed, isTold ? undefined : system, { path, column, option }, log);
    return cells.map((cell) => keyOf.get(cell!));
  });
  return rows.flatMap((cells, row) =>
    keys.every((own) => own[row]) ? [[...keys.map((own) => own[row]!), ...cells.slice(codes.length)]] : [],
  );
}

/** The first two columns as codes, of one system or of one each. */
export function bothCodes(columns: string[], system: SystemRule | SystemRule[] | undefined): Codes[] {
  return [0, 1].map((side) => ({ column: columns[side], system: [system].flat().at(-side) }));
}
