import { InputError, type OptionPath, type Tables } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { countOf, formatCount, listOf } from '@medvec/sdk/unstable';
import { readDates } from '../dates/date-column.js';
import { nameOf, type Engine, type Relation } from '../engines/engine.js';
import { knownAtVisitEnd } from '../layouts/omop-visits.js';
import type { RowsOptions } from '../options/options.js';
import type { Attrition } from './attrition.js';
import { requireOrderInEachFile } from './date-order.js';
import { distinctValues } from './distinct-values.js';
import { blameSql, reshape } from './reshape.js';
import { namedColumns } from './table-columns.js';
import { readTerms, skips, type Field, type Inputs, type TableTerms } from './terms.js';

export interface Reading {
  engine: Engine;
  /** Runs `sql`. */
  tables: Tables;
  attrition: Attrition;
  interval?: string;
}

export type DateTerm = 'date_text' | 'known_text';

/**
 * What the checks ask of a table once its files have been read: each answer is SQL to put after `FROM`, and may hold
 * repeats. `file` is a position among the inputs as text, or else a name.
 */
export interface StagedTable {
  /** `file`, `patient` and `skipped`, which need only tell whether the row was filtered out. */
  ids(): Promise<string>;
  /** `file` and `written`. */
  datesByFile(term: DateTerm): Promise<string>;
  /** `skipped`, `written` and `weight`, the number of rows that have them. */
  tally(term: DateTerm): Promise<string>;
}

export interface CheckedRows<Staged extends StagedTable = StagedTable> {
  table: RowsOptions;
  option: OptionPath;
  inputs: Inputs;
  fields: Field[];
  staged: Staged;
  /** The day for each text of `date` that can be read, if the table has one, and for each of `knownAt`. */
  days?: Map<string, number>;
  knownDays?: Map<string, number>;
}

/**
 * The one way from files to rows, wherever `stage` keeps them. Each distinct date is read once, here, so that no
 * engine has to know how. The caller finishes the table in `attrition`.
 */
export async function checkRows<Staged extends StagedTable>(
  table: RowsOptions,
  option: OptionPath,
  reading: Reading,
  stage: (terms: TableTerms) => Promise<Staged>,
  opened?: Inputs,
): Promise<CheckedRows<Staged>> {
  const { engine, tables, attrition } = reading;
  const inputs = opened ?? (await openInputs(engine, table, option));
  if (table.visit && table.date) {
    const { files, table: dated } = await knownAtVisitEnd(engine, table, inputs.files, option);
    return checkRows({ ...dated, visit: undefined }, option, reading, stage, { ...inputs, files });
  }
  const stageInputs = async (given: Inputs) => {
    const terms = await readTerms(engine, table, given, option);
    return { table, option, inputs, fields: terms.fields, staged: await stage(terms) };
  };
  const stageResult = async (sql: string, { files, joined }: Inputs, at: OptionPath) =>
    blameSql(
      at,
      stageInputs({ files: [await reshape(tables, sql, { data: files, ...(joined && { joined }) }, at)] }),
    );
  const read: CheckedRows<Staged> = await (table.sql === undefined
    ? stageInputs(inputs)
    : stageResult(table.sql, inputs, [...option, 'sql']));

  attrition.startTable(nameOf(table));
  for (const file of inputs.files)
    attrition.countRows(countRagged(file, 'too few or too many cells', attrition));
  for (const file of inputs.joined ?? [])
    countRagged(file, 'too few or too many cells, in the joined table', attrition);
  const dates = await countRows(read, reading);
  if (table.date) {
    const days = (read.days = await readDays(engine, read, 'date', dates));
    for (const [text, count] of dates) {
      if (days.has(text)) attrition.noteDay(days.get(text)!);
      else attrition.leaveOutRows('unreadable date', count, `"${text}"`);
    }
  }
  if (table.knownAt) {
    const groups = await countDates(engine, read, 'known_text');
    const dates = new Map(
      groups
        .filter(({ skipped, written }) => !skipped && !isMissing(written))
        .map(({ written, n }) => [written!, n]),
    );
    const days = (read.knownDays = await readDays(engine, read, 'knownAt', dates));
    attrition.countNeverKnown([...dates].filter(([text]) => !days.has(text)));
  }
  return read;
}

async function openInputs(engine: Engine, table: RowsOptions, option: OptionPath): Promise<Inputs> {
  const expect = namedColumns(table);
  const files = await engine.open(table, expect, option);
  return { files, joined: table.join && (await engine.open(table.join, expect, [...option, 'join'])) };
}

function countRagged(file: Relation, reason: string, attrition: Attrition): number {
  const { count = 0, lines = [] } = file.ragged?.() ?? {};
  if (count > 0) attrition.leaveOutRows(reason, count, `${file.header.path}, line ${lines.join(', ')}`);
  return count;
}

async function countDates(engine: Engine, read: CheckedRows, term: DateTerm) {
  const select = `
    SELECT skipped, CASE WHEN skipped IS NULL THEN written END AS written, sum(weight) AS n
    FROM ${await read.staged.tally(term)} GROUP BY 1, 2`;
  return distinctValues<{ skipped?: string; written?: string; n: number }>(engine, read, 'dates', select);
}

/** Counts the rows and those left out, and gives the number that have each date. */
async function countRows(read: CheckedRows, { engine, attrition }: Reading): Promise<Map<string, number>> {
  const { table, option } = read;
  const dates = new Map<string, number>();
  for (const { skipped, written, n } of await countDates(engine, read, 'date_text')) {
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

async function readDays(
  engine: Engine,
  read: CheckedRows,
  role: 'date' | 'knownAt',
  dates: Map<string, number>,
) {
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
