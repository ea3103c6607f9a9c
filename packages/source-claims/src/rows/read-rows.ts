import { countOf, formatCount, InputError, listOf, type OptionPath, type Tables } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { readDates } from '../dates/date-column.js';
import { requireOrderInEachFile } from './date-order.js';
import { distinctValues } from './distinct-values.js';
import { nameOf, type Engine, type Relation } from '../engines/engine.js';
import type { Attrition } from './attrition.js';
import { binning } from '../dates/interval.js';
import { knownAtVisitEnd } from '../layouts/omop-visits.js';
import type { RowsOptions } from '../options/options.js';
import { blameSql, reshape } from './reshape.js';
import { skips, stageTable, type Inputs, type StagedTable } from './stage-table.js';
import { namedColumns } from './table-columns.js';

export interface Reading {
  engine: Engine;
  /** Runs `sql`. */
  tables: Tables;
  attrition: Attrition;
  interval?: string;
}

/** One table, with its patients and days read. */
export interface Rows {
  table: RowsOptions;
  option: OptionPath;
  inputs: Inputs;
  staged: StagedTable;
  /** SQL for `patient`, `day`, `known`, `known_time`, `bin` and these staged columns, in the rows that are not left out. */
  select(columns: string[]): string;
}

/**
 * The one way from files to rows, on either engine. Each distinct date is read once, here, so that no engine has to
 * know how. The caller finishes the table in `attrition`.
 */
export async function readRows(
  table: RowsOptions,
  option: OptionPath,
  reading: Reading,
  opened?: Inputs,
): Promise<Rows> {
  const { engine, attrition, interval = 'all' } = reading;
  const inputs = opened ?? (await openInputs(engine, table, option));
  if (table.visit && table.date) {
    const { files, table: dated } = await knownAtVisitEnd(engine, table, inputs.files, option);
    return readRows({ ...dated, visit: undefined }, option, reading, { ...inputs, files });
  }
  const staged = await stage(table, inputs, option, reading);
  const read = { table, option, inputs, staged };

  attrition.startTable(nameOf(table));
  for (const file of inputs.files)
    attrition.countRows(countRagged(file, 'too few or too many cells', attrition));
  for (const file of inputs.joined ?? [])
    countRagged(file, 'too few or too many cells, in the joined table', attrition);
  const dates = await countRows(read, reading);

  let rows = staged.name;
  let [day, known, bin] = ['CAST(NULL AS INTEGER)', 'CAST(NULL AS INTEGER)', '0'];
  let time = table.timeOfDay && table.date ? 'date_time' : 'CAST(NULL AS INTEGER)';
  if (table.date) {
    const days = await readDays(engine, read, 'date', dates);
    for (const [text, count] of dates) {
      if (days.has(text)) attrition.noteDay(days.get(text)!);
      else attrition.leaveOutRows('unreadable date', count, `"${text}"`);
    }
    const binOf = binning(interval);
    const binned = [...days].map(([text, day]) => [text, day, binOf(day)]);
    const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER', bin: 'INTEGER' }, binned);
    rows += ` JOIN ${loaded} AS dates ON date_text = dates.written`;
    [day, known, bin] = ['dates.day', 'dates.day', 'dates.bin'];
  }
  if (table.knownAt) {
    const select = `SELECT known_text AS written, count(*) AS n FROM ${staged.name} WHERE skipped IS NULL GROUP BY 1`;
    const groups = await distinctValues<{ written: string; n: number }>(engine, read, 'dates', select);
    const dates = new Map(
      groups.filter(({ written }) => !isMissing(written)).map(({ written, n }) => [written, n]),
    );
    const days = await readDays(engine, read, 'knownAt', dates);
    attrition.countNeverKnown([...dates].filter(([text]) => !days.has(text)));
    const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER' }, [...days]);
    rows += ` LEFT JOIN ${loaded} AS known ON known_text = known.written`;
    // Nothing is known before it happens.
    known = 'CASE WHEN known.day < dates.day THEN dates.day ELSE known.day END';
    if (table.timeOfDay) {
      time = `CASE WHEN known.day < dates.day OR (known.day = dates.day AND known_time < date_time) THEN date_time
        ELSE known_time END`;
    }
  }
  const first = [
    'patient',
    `${day} AS day`,
    `${known} AS known`,
    `${time} AS known_time`,
    `${table.bag ? 'encounter' : bin} AS bin`,
  ];
  return {
    ...read,
    select: (columns) => `SELECT ${[...first, ...columns].join(', ')} FROM ${rows} WHERE skipped IS NULL`,
  };
}

type Staged = Omit<Rows, 'select'>;

async function openInputs(engine: Engine, table: RowsOptions, option: OptionPath): Promise<Inputs> {
  const expect = namedColumns(table);
  const files = await engine.open(table, expect, option);
  return { files, joined: table.join && (await engine.open(table.join, expect, [...option, 'join'])) };
}

async function stage(table: RowsOptions, inputs: Inputs, option: OptionPath, { engine, tables }: Reading) {
  if (table.sql === undefined) return stageTable(engine, table, inputs, option);
  const { files, joined } = inputs;
  const at = [...option, 'sql'];
  const reshaped = await reshape(tables, table.sql, { data: files, ...(joined && { joined }) }, at);
  return blameSql(at, stageTable(engine, table, { files: [reshaped] }, option));
}

function countRagged(file: Relation, reason: string, attrition: Attrition): number {
  const { count = 0, lines = [] } = file.ragged?.() ?? {};
  if (count > 0) attrition.leaveOutRows(reason, count, `${file.header.path}, line ${lines.join(', ')}`);
  return count;
}

/** Counts the rows and those left out, and gives the number that have each date. */
async function countRows(read: Staged, { engine, attrition }: Reading): Promise<Map<string, number>> {
  const { table, option, staged } = read;
  const select = `
    SELECT skipped, CASE WHEN skipped IS NULL THEN date_text END AS written, count(*) AS n
    FROM ${staged.name} GROUP BY 1, 2`;
  const dates = new Map<string, number>();
  type Group = { skipped?: string; written?: string; n: number };
  for (const { skipped, written, n } of await distinctValues<Group>(engine, read, 'dates', select)) {
    if (skipped === skips.conflicting) {
      throw new InputError(
        `${formatCount(n)} rows of ${nameOf(table)} match several rows of ${nameOf(table.join!)}, which disagree. ` +
          'Join on columns that pick out one row.',
        { option: [...option, 'join', 'on'] },
      );
    }
    if (skipped === skips.rounded) {
      throw new InputError(
        `${nameOf(table)} has ids such as 1.23457E+15 or 3.6e+07 in ${countOf(n, 'row')}. A spreadsheet has rounded ` +
          'them, or another program has, so different ids may have become one. Export the column again as text, from ' +
          'the original data.',
        { option: [...option, 'patient'] },
      );
    }
    attrition.countRows(n);
    if (skipped) attrition.leaveOutRows(skipped, n);
    else if (!isMissing(written)) dates.set(written!, n);
    else if (table.date) attrition.leaveOutRows(skips.noDate, n);
  }
  return dates;
}

async function readDays(engine: Engine, read: Staged, role: 'date' | 'knownAt', dates: Map<string, number>) {
  const { table, option } = read;
  const column = {
    where: `${nameOf(table)}, column ${listOf(table[role]).join(' or ')}`,
    option,
    format: table.dateFormat,
  };
  const days = readDates(dates, column);
  await requireOrderInEachFile(engine, { ...read, role }, days, column);
  return days;
}
