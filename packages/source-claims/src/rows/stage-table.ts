import { listOf, type OptionPath } from '@medvec/sdk';
import { timeOfDay } from '../dates/time-of-day.js';
import { CellSql } from './cell-sql.js';
import type { Engine, Relation } from '../engines/engine.js';
import type { RowsOptions } from '../options/options.js';
import { joinKeys, keepJoined, TableColumns, type Joined } from './table-columns.js';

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

/** A column of codes. */
export interface Field {
  /** Its name among the staged columns. */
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

export interface StagedTable {
  /**
   * Has `skipped`, `patient`, `file`, `date_text`, the fields and, where asked for, `known_text`, `encounter` and
   * `cells` as `x0`, `x1`: all text. `file` is a position among the inputs, or else a name. With `timeOfDay`,
   * `date_time` and `known_time` are in seconds.
   */
  name: string;
  fields: Field[];
}

/** Reads a table's files, for the only time, and keeps just what its options name. */
export async function stageTable(
  engine: Engine,
  table: RowsOptions,
  inputs: Inputs,
  option: OptionPath,
): Promise<StagedTable> {
  const sql = new CellSql(engine);
  const joined = inputs.joined && (await keepJoined(engine, table, inputs.files, inputs.joined, option));
  const fields = new Map<string, Field>();
  const files = inputs.files.map((file, place) => {
    const columns = new TableColumns(file, place, joined);
    return { columns, codes: findCodes(sql, table, columns, fields, option) };
  });
  const selects = files.map(({ columns, codes }) => {
    // A pattern may match more columns in one file than in another.
    const cells = [...fields.values()].map(
      ({ name }) => [name, codes.get(name) ?? { code: noText, cell: noText }] as const,
    );
    return selectRows(engine, table, columns, joined, cells, option);
  });
  const others = [
    'file',
    'date_text',
    ...Object.keys(table.cells ?? {}).map((_, index) => `x${index}`),
    ...(table.knownAt ? ['known_text'] : []),
    ...(table.timeOfDay ? ['date_time', 'known_time'] : []),
    ...(table.bag ? ['encounter'] : []),
    ...[...fields.values()].map(({ name }) => name),
  ];
  const name = await tidyPatients(engine, await engine.keep(selects), others);
  return { name, fields: [...fields.values()] };
}

/** Nearly every table's ids are tidy as they come. Its distinct ids show that for far less than its rows would. */
async function tidyPatients(engine: Engine, staged: string, others: string[]): Promise<string> {
  const sql = new CellSql(engine);
  const withId = (rows: string) => `(SELECT *, ${sql.id('patient')} AS id FROM ${rows})`;
  const untidy = await engine.query(`
    SELECT 1 AS found FROM ${withId(`(SELECT DISTINCT patient FROM ${staged})`)}
    WHERE (${sql.filled('id')}) IS DISTINCT FROM patient OR ${sql.isRounded('id')} LIMIT 1`);
  if (untidy.length === 0) return staged;
  return engine.keep([
    `SELECT CASE WHEN skipped = '${skips.filtered}' THEN skipped WHEN ${sql.filled('id')} IS NULL THEN '${skips.noPatient}'
       WHEN ${sql.isRounded('id')} THEN '${skips.rounded}' ELSE skipped END AS skipped,
       ${sql.filled('id')} AS patient, ${others.join(', ')}
     FROM ${withId(staged)}`,
  ]);
}

const noText = 'CAST(NULL AS STRING)';

/** SQL for a column's bare code, and for the cell that is staged. */
interface Code {
  code: string;
  cell: string;
}

/** SQL for each field that one file fills. It adds to `fields` those that no earlier file had. */
function findCodes(
  sql: CellSql,
  table: RowsOptions,
  columns: TableColumns,
  fields: Map<string, Field>,
  option: OptionPath,
): Map<string, Code> {
  const codes = new Map<string, Code>();
  table.codes.forEach((options, entry) => {
    const at = (...path: string[]) => [...option, 'codes', entry, ...path];
    const systemColumn = typeof options.system === 'string' ? undefined : options.system.column;
    const system = systemColumn && columns.value(systemColumn, at('system', 'column'));
    const suffix = options.suffix && columns.value(options.suffix, at('suffix'));
    const better = options.unless && columns.value(options.unless, at('unless'));
    for (const pattern of listOf(options.columns)) {
      for (const { key, column, value } of columns.matches(pattern, at('columns'))) {
        const id = `${entry} ${key}`;
        if (!fields.has(id)) fields.set(id, { name: `c${fields.size}`, column, entry });
        const code = better ? `CASE WHEN ${sql.isMissing(better)} THEN ${value} END` : value;
        codes.set(fields.get(id)!.name, { code, cell: sql.code(code, system, suffix) });
      }
    }
  });
  return codes;
}

function selectRows(
  engine: Engine,
  table: RowsOptions,
  columns: TableColumns,
  joined: Joined | undefined,
  codes: (readonly [field: string, code: Code])[],
  option: OptionPath,
): string {
  const sql = new CellSql(engine);
  const values = (role: 'patient' | 'date' | 'knownAt' | 'bag', tidy?: (value: string) => string) =>
    listOf(table[role]).map((name) => columns.value(name, [...option, role], tidy));
  // A lone column of patients is left to `tidyPatients`.
  const parts = listOf(table.patient).length > 1 ? values('patient', sql.id) : [];
  const bag = values('bag', sql.id);
  const tests = (table.where ?? []).flatMap((filter, index) => {
    const value = columns.value(filter.column, [...option, 'where', index, 'column'], sql.id);
    const isAmong = (texts: string | string[]) =>
      sql.isAmong(
        value,
        listOf(texts).map((text) => text.replace(/^(\d+)\.0$/, '$1')),
      );
    return [
      ...(filter.is === undefined ? [] : [isAmong(filter.is)]),
      ...(filter.not === undefined ? [] : [`NOT ${isAmong(filter.not)}`]),
      ...(filter.unlike === undefined ? [] : [`NOT ${sql.fitsAny(value, listOf(filter.unlike))}`]),
    ];
  });
  const keys = (joined ? joinKeys(table.join) : []).map(([own]) =>
    columns.value(own, [...option, 'join', 'on'], sql.id),
  );
  const matching = keys.map((key, index) => `${key} = k${index}`);
  const cells = Object.entries(table.cells ?? {}).map(
    ([name, column], index) => [`x${index}`, columns.value(column, [...option, name], sql.trimmed)] as const,
  );
  const kept = {
    patient: parts.length > 0 ? sql.identity(parts) : values('patient')[0],
    file: 'file',
    ...Object.fromEntries(cells),
    date_text: table.date ? sql.date(values('date')) : noText,
    ...(table.knownAt && { known_text: sql.date(values('knownAt')) }),
    ...(table.timeOfDay && {
      date_time: timeOfDay(engine, values('date')),
      known_time: timeOfDay(engine, values(table.knownAt ? 'knownAt' : 'date')),
    }),
    ...(table.bag && { encounter: sql.identity(bag) }),
    ...Object.fromEntries(codes.map(([field, { cell }]) => [field, cell])),
  };
  const tested = {
    wanted: tests.join(' AND ') || 'true',
    rounded: [...parts, ...bag, ...keys].map((id) => sql.isRounded(id)).join(' OR ') || 'false',
    // A lone column's `NA` is counted later, over the distinct codes.
    uncoded:
      codes
        .map(([, { code }]) => (codes.length === 1 ? `${code} IS NULL` : sql.isMissing(code)))
        .join(' AND ') || 'false',
    ...(joined && { unmatched: 'k0 IS NULL', conflicting: 'conflict' }),
  };
  const reasons = [
    ['NOT wanted', skips.filtered],
    ['patient IS NULL', skips.noPatient],
    ['rounded', skips.rounded],
    joined && !table.join!.optional && ['unmatched', skips.unmatched],
    joined && ['conflicting', skips.conflicting],
    table.bag && ['encounter IS NULL', skips.noEncounter],
    table.date && ['date_text IS NULL', skips.noDate],
    ['uncoded', skips.noCode],
  ].flatMap((reason) => (reason ? `WHEN ${reason[0]} THEN '${reason[1]}'` : []));
  const selected = Object.entries({ ...kept, ...tested }).map(([name, value]) => `${value} AS ${name}`);
  const join = joined ? `LEFT JOIN ${joined.name} ON ${matching.join(' AND ')}` : '';
  return `
    SELECT CASE ${reasons.join(' ')} END AS skipped, ${Object.keys(kept).join(', ')}
    FROM (SELECT ${selected.join(', ')} FROM ${columns.from} AS own ${join})`;
}
