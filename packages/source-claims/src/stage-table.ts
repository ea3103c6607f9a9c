import { listOf, type OptionPath } from '@medvec/core';
import { CellSql } from './cell-sql.js';
import type { Engine, Relation } from './engine.js';
import type { TableOptions } from './options.js';
import { joinKeys, keepJoined, TableColumns, type Joined } from './table-columns.js';

/** Why a row is left out. The first that applies is the one counted. */
export const skips = {
  filtered: 'filtered out',
  noPatient: 'no patient',
  unmatched: 'no match in the joined table',
  conflicting: 'several matches in the joined table',
  noEncounter: 'no encounter',
  noDate: 'no date',
  noCode: 'no code',
} as const;

/** A column of codes. */
export interface Slot {
  /** Its name among the staged columns. */
  name: string;
  /** Its name in the user's file. */
  column: string;
  /** The position in `codes` of the entry that names it. */
  entry: number;
}

export interface StagedTable {
  /** Has `skipped`, `patient`, `date_text`, `known_text`, `encounter` and the slots, all text or NULL. */
  name: string;
  slots: Slot[];
}

/** Reads a table's files, for the only time, and keeps just what its options name. */
export async function stageTable(
  engine: Engine,
  table: TableOptions,
  inputs: { files: Relation[]; joined?: Relation[] },
  option: OptionPath,
): Promise<StagedTable> {
  const sql = new CellSql(engine);
  const joined = inputs.joined && (await keepJoined(engine, table, inputs.files, inputs.joined, option));
  const slots = new Map<string, Slot>();
  const files = inputs.files.map((file) => {
    const columns = new TableColumns(file, joined);
    return { columns, codes: findCodes(sql, table, columns, slots, option) };
  });
  const selects = files.map(({ columns, codes }) => {
    // A pattern may match more columns in one file than in another.
    const cells = [...slots.values()].map(({ name }) => [name, codes.get(name) ?? noText] as const);
    return selectRows(sql, table, columns, joined, cells, option);
  });
  return { name: await engine.keep(selects), slots: [...slots.values()] };
}

const noText = 'CAST(NULL AS STRING)';

/** SQL for each slot that one file fills. It adds to `slots` those that no earlier file had. */
function findCodes(
  sql: CellSql,
  table: TableOptions,
  columns: TableColumns,
  slots: Map<string, Slot>,
  option: OptionPath,
): Map<string, string> {
  const codes = new Map<string, string>();
  table.codes.forEach((options, entry) => {
    const at = (...path: string[]) => [...option, 'codes', entry, ...path];
    const systemColumn = typeof options.system === 'string' ? undefined : options.system.column;
    const system = systemColumn && columns.value(systemColumn, at('system', 'column'));
    const suffix = options.suffix && columns.value(options.suffix, at('suffix'));
    for (const pattern of listOf(options.columns)) {
      for (const { key, column, value } of columns.matches(pattern, at('columns'))) {
        const id = `${entry} ${key}`;
        if (!slots.has(id)) slots.set(id, { name: `c${slots.size}`, column, entry });
        codes.set(slots.get(id)!.name, sql.code(value, system, suffix));
      }
    }
  });
  return codes;
}

function selectRows(
  sql: CellSql,
  table: TableOptions,
  columns: TableColumns,
  joined: Joined | undefined,
  codes: (readonly [slot: string, value: string])[],
  option: OptionPath,
): string {
  const values = (role: 'patient' | 'date' | 'knownAt' | 'bag') =>
    listOf(table[role]).map((name) => columns.value(name, [...option, role]));
  const tests = (table.where ?? []).flatMap((filter, index) => {
    const value = columns.value(filter.column, [...option, 'where', index, 'column']);
    return [
      ...(filter.is === undefined ? [] : [sql.isAmong(value, listOf(filter.is))]),
      ...(filter.not === undefined ? [] : [`NOT ${sql.isAmong(value, listOf(filter.not))}`]),
    ];
  });
  const matching = (joined ? joinKeys(table.join) : []).map(
    ([own], index) => `${columns.value(own, [...option, 'join', 'on'])} = k${index}`,
  );
  const cells = [
    `${sql.identity(values('patient'))} AS patient`,
    `${table.date ? sql.date(values('date')) : noText} AS date_text`,
    `${table.knownAt ? sql.date(values('knownAt')) : noText} AS known_text`,
    `${table.bag ? sql.identity(values('bag')) : noText} AS encounter`,
    ...codes.map(([slot, value]) => `${value} AS ${slot}`),
    `${tests.join(' AND ') || 'true'} AS wanted`,
    ...(joined ? ['k0', 'conflict'] : []),
  ];
  const slots = codes.map(([slot]) => slot).join(', ');
  const reasons = [
    ['NOT wanted', skips.filtered],
    ['patient IS NULL', skips.noPatient],
    joined && ['k0 IS NULL', skips.unmatched],
    joined && ['conflict', skips.conflicting],
    table.bag && ['encounter IS NULL', skips.noEncounter],
    table.date && ['date_text IS NULL', skips.noDate],
    [`coalesce(${slots}) IS NULL`, skips.noCode],
  ].flatMap((reason) => (reason ? `WHEN ${reason[0]} THEN '${reason[1]}'` : []));
  const join = joined ? `LEFT JOIN ${joined.name} ON ${matching.join(' AND ')}` : '';
  return `
    SELECT CASE ${reasons.join(' ')} END AS skipped, patient, date_text, known_text, encounter, ${slots}
    FROM (SELECT ${cells.join(', ')} FROM ${columns.from} AS own ${join})`;
}
