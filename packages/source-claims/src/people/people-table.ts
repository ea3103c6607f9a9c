import { message, total, type Log, type OptionPath } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { fromIsoDay } from '@medvec/sdk/patients';
import { readDates, type DateColumn } from '../dates/date-column.js';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import { nameOf, shortName } from '../engines/engine.js';
import type { PeopleOptions } from '../options/options.js';
import { Attrition } from '../rows/attrition.js';
import { CellSql } from '../rows/cell-sql.js';
import { readRows } from '../rows/read-rows.js';

export const roles = ['sex', 'birth', 'death', 'start', 'end'] as const;
export type Role = (typeof roles)[number];

export interface PeopleTable {
  /** SQL for `patient` and the text of each of `roles`, which is NULL where the table has no such column. */
  select: string;
  /** The day that a text stands for. An `end` that has not come is Infinity. */
  days: Partial<Record<Role, Map<string, number>>>;
}

export async function readPeopleTable(
  engine: DuckDbEngine,
  table: PeopleOptions,
  option: OptionPath,
  log: Log,
): Promise<PeopleTable> {
  const sql = new CellSql(engine);
  const named = roles.filter((role) => table[role] !== undefined);
  const cells = Object.fromEntries(named.map((role) => [role, table[role]!]));
  const attrition = new Attrition(log);
  const { path, part, patient, sql: reshaping } = table;
  const rows = await readRows({ path, part, patient, sql: reshaping, cells, codes: [] }, option, {
    engine,
    tables: engine.tables,
    attrition,
  });
  attrition.finishTable();
  const texts = roles.map((role) => {
    const cell = named.includes(role) ? `coalesce(x${named.indexOf(role)}, '')` : 'NULL::VARCHAR';
    return `${role === 'sex' ? cell : sql.date([cell])} AS "${role}"`;
  });
  const select = rows.select(texts);

  const days: PeopleTable['days'] = {};
  for (const role of named.filter((role) => role !== 'sex')) {
    const groups = await engine.query<{ text: string; n: number }>(
      `SELECT "${role}" AS text, count(*) AS n FROM (${select}) GROUP BY 1`,
    );
    const column = { where: `${nameOf(table)}, column ${table[role]}`, option, format: table.dateFormat };
    const read = (days[role] = readDays(groups, role, column));
    const unread = groups.reduce((sum, { text, n }) => sum + (read.has(text) || isMissing(text) ? 0 : n), 0);
    if (unread > 0)
      log.warn(message`${shortName(nameOf(table))}: \`${role}\` cannot be read in ${total(unread, 'row')}.`);
  }
  return { select, days };
}

/** A year or a month alone stands for its first day or, where something ends, for its last. */
function readDays(groups: { text: string; n: number }[], role: Role, column: DateColumn) {
  const isEnd = role === 'end' || role === 'death';
  const [days, whole] = [new Map<string, number>(), new Map<string, number>()];
  for (const { text, n } of groups) {
    const [, year, month] = /^((?:1[89]|2\d)\d\d)(?:\.0|-(0[1-9]|1[0-2]))?$/.exec(text) ?? [];
    if (isMissing(text) || (isEnd && /^9999|9999$/.test(text))) {
      if (role === 'end') days.set(text, Infinity);
    } else if (!year || column.format?.startsWith('days since')) whole.set(text, n);
    else {
      const lastDay = new Date(Date.UTC(Number(year), Number(month ?? 12), 0)).getUTCDate();
      days.set(text, fromIsoDay(`${year}-${month ?? (isEnd ? '12' : '01')}-${isEnd ? lastDay : '01'}`)!);
    }
  }
  return new Map([...days, ...readDates(whole, column)]);
}
