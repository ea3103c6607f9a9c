import type { OptionPath } from '@medvec/sdk';
import { listOf } from '@medvec/sdk/unstable';
import { timeOfDay } from '../dates/time-of-day.js';
import type { Engine, Relation } from '../engines/engine.js';
import type { RowsOptions } from '../options/options.js';
import { CellSql } from './cell-sql.js';
import { joinKeys, keepJoined, TableColumns, type Column } from './table-columns.js';

/** Why a row is left out. The first that applies is the one counted. */
export const skips = {
  filtered: 'filtered out',
  noPatient: 'no patient',
  rounded: 'rounded id',
  unmatched: 'no match in the joined table',
  conflicting: 'several matches in the joined table',
  noEncounter: 'no encounter',
  noDate: 'no date',
  noCode: 'no code',
} as const;

export type Skip = (typeof skips)[keyof typeof skips];

/** A column of codes. */
export interface Field {
  /** The name of its term. */
  name: string;
  /** Its name in the user's file. */
  column: string;
  /** The position in `codes` of the entry that names it. */
  entry: number;
}

export interface Inputs {
  files: Relation[];
  joined?: Relation[];
}

type Sql = (cells: string[]) => string;

/**
 * One thing that is read from a row, as SQL over a few of its cells. So it can be worked out for each row, or just
 * once for each distinct set of those cells.
 */
export interface Term {
  /** `patient`, `date_text`, `known_text`, `date_time`, `known_time`, `encounter`, `x0` for `cells`, or a field's. */
  name?: string;
  /** Undefined for one that this file lacks. */
  columns: (Column | undefined)[];
  /** What each cell goes through first. */
  tidy?: (cell: string) => string;
  value?: Sql;
  /** What leaves the row out, in the order of `skips`. `noCode` does so only if all the fields have it. */
  tests: [Skip, Sql][];
  areDates?: boolean;
  /** It needs the joined row, or has far more distinct cells than values. */
  byRow?: boolean;
}

/** A table's options as terms, which differ from file to file only in their columns. The patient is first, the fields last. */
export interface TableTerms {
  fields: Field[];
  files: { columns: TableColumns; terms: Term[]; from(): string }[];
}

export async function readTerms(
  engine: Engine,
  table: RowsOptions,
  inputs: Inputs,
  option: OptionPath,
): Promise<TableTerms> {
  const sql = new CellSql(engine);
  const joined = inputs.joined && (await keepJoined(engine, table, inputs.files, inputs.joined, option));
  const fields = new Map<string, Field>();
  const found = inputs.files.map((file, place) => {
    const columns = new TableColumns(file, place, joined);
    return { columns, codes: findCodes(table, columns, fields, option) };
  });
  const files = found.map(({ columns, codes }) => {
    const terms = rowTerms(engine, table, columns, option);
    const keys = (joined ? joinKeys(table.join) : []).map(([own]) =>
      columns.find(own, [...option, 'join', 'on']),
    );
    if (joined) terms.push(joinTerm(sql, keys, table.join!.optional));
    // A pattern may match more columns in one file than in another.
    for (const { name, entry } of fields.values())
      terms.push(codeTerm(sql, name, table.codes[entry], codes.get(name) ?? [], fields.size === 1));
    const matching = keys.map((key, index) => `${columns.select(key, sql.id)} = k${index}`);
    const join = joined ? `LEFT JOIN ${joined.name} ON ${matching.join(' AND ')}` : '';
    return { columns, terms, from: () => `${columns.from} AS own ${join}` };
  });
  return { fields: [...fields.values()], files };
}

function rowTerms(engine: Engine, table: RowsOptions, columns: TableColumns, option: OptionPath): Term[] {
  const sql = new CellSql(engine);
  const named = (role: 'patient' | 'date' | 'knownAt' | 'bag') =>
    listOf(table[role]).map((name) => columns.find(name, [...option, role]));
  const identity = (name: string, role: 'patient' | 'bag', lacking: Skip): Term => {
    const value: Sql = (ids) => sql.identity(ids);
    const tests: Term['tests'] = [[lacking, (ids) => `${value(ids)} IS NULL`], roundedTest(sql)];
    return {
      name,
      columns: named(role),
      tidy: sql.id,
      value,
      tests: role === 'bag' ? tests.reverse() : tests,
    };
  };
  const day: Sql = (cells) => sql.date(cells);
  const time: Sql = (cells) => timeOfDay(engine, cells);

  const terms = [identity('patient', 'patient', skips.noPatient)];
  if (table.bag) terms.push(identity('encounter', 'bag', skips.noEncounter));
  if (table.date) {
    const tests: Term['tests'] = [[skips.noDate, (cells) => `(${day(cells)}) IS NULL`]];
    terms.push({ name: 'date_text', columns: named('date'), value: day, tests, areDates: true });
  }
  if (table.knownAt)
    terms.push({ name: 'known_text', columns: named('knownAt'), value: day, tests: [], areDates: true });
  if (table.timeOfDay && table.date) {
    terms.push({ name: 'date_time', columns: named('date'), value: time, tests: [], byRow: true });
    if (table.knownAt)
      terms.push({ name: 'known_time', columns: named('knownAt'), value: time, tests: [], byRow: true });
  }
  (table.where ?? []).forEach(({ column, is, not, unlike }, index) => {
    const isAmong = (value: string, texts: string | string[]) =>
      sql.isAmong(
        value,
        listOf(texts).map((text) => text.replace(/^(\d+)\.0$/, '$1')),
      );
    const fails: Sql = ([value]) =>
      [
        ...(is === undefined ? [] : [`NOT ${isAmong(value, is)}`]),
        ...(not === undefined ? [] : [isAmong(value, not)]),
        ...(unlike === undefined ? [] : [sql.fitsAny(value, listOf(unlike))]),
      ].join(' OR ') || 'false';
    const tested = columns.find(column, [...option, 'where', index, 'column']);
    terms.push({ columns: [tested], tidy: sql.id, tests: [[skips.filtered, fails]] });
  });
  Object.entries(table.cells ?? {}).forEach(([name, column], index) => {
    const cell = columns.find(column, [...option, name]);
    terms.push({ name: `x${index}`, columns: [cell], tidy: sql.trimmed, value: ([text]) => text, tests: [] });
  });
  return terms;
}

function roundedTest(sql: CellSql): Term['tests'][number] {
  return [skips.rounded, (ids) => ids.map((id) => sql.isRounded(id)).join(' OR ')];
}

function joinTerm(sql: CellSql, keys: Column[], isOptional = false): Term {
  const tests = [roundedTest(sql)];
  if (!isOptional) tests.push([skips.unmatched, () => 'k0 IS NULL']);
  tests.push([skips.conflicting, () => 'conflict']);
  return { columns: keys, tidy: sql.id, tests, byRow: true };
}

type Codes = RowsOptions['codes'][number];

/** The columns beside a code that decide its concept, or whether it is read, each with its place in the config. */
function companionsOf({ system, suffix, unless }: Codes): [name: string, option: string[]][] {
  const all: [string | undefined, string[]][] = [
    [typeof system === 'string' ? undefined : system.column, ['system', 'column']],
    [suffix, ['suffix']],
    [unless, ['unless']],
  ];
  return all.filter((companion): companion is [string, string[]] => companion[0] !== undefined);
}

/** The columns of each field that one file fills: its companions, then its own. It adds new fields to `fields`. */
function findCodes(
  table: RowsOptions,
  columns: TableColumns,
  fields: Map<string, Field>,
  option: OptionPath,
) {
  const codes = new Map<string, Column[]>();
  table.codes.forEach((options, entry) => {
    const at = [...option, 'codes', entry];
    const companions = companionsOf(options).map(([name, path]) => columns.find(name, [...at, ...path]));
    for (const pattern of listOf(options.columns)) {
      for (const column of columns.matches(pattern, [...at, 'columns'])) {
        const id = `${entry} ${column.key}`;
        if (!fields.has(id)) fields.set(id, { name: `c${fields.size}`, column: column.name, entry });
        codes.set(fields.get(id)!.name, [...companions, column]);
      }
    }
  });
  return codes;
}

function codeTerm(sql: CellSql, name: string, options: Codes, columns: Column[], isAlone: boolean): Term {
  const code: Sql = (cells) =>
    options.unless ? `CASE WHEN ${sql.isMissing(cells.at(-2)!)} THEN ${cells.at(-1)} END` : cells.at(-1)!;
  return {
    name,
    columns: Array.from({ length: companionsOf(options).length + 1 }, (_, place) => columns[place]),
    value: (cells) => sql.code(code(cells), cells.slice(0, options.unless ? -2 : -1)),
    // A lone column's `NA` is counted later, over the distinct codes.
    tests: [[skips.noCode, (cells) => (isAlone ? `${code(cells)} IS NULL` : sql.isMissing(code(cells)))]],
  };
}
