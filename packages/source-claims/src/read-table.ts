import type { Log, OptionPath } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { nameOf, type Engine, type Relation } from './engine.js';
import { Findings } from './findings.js';
import { binning } from './interval.js';
import type { RowsOptions, TableOptions } from './options.js';
import { blameSql, reshape } from './reshape.js';
import { stageTable, type Inputs } from './stage-table.js';
import { Survey, type SurveyedTable } from './survey-table.js';
import { namedColumns } from './table-columns.js';

export interface Reading {
  engine: Engine;
  /** Runs `sql`. */
  tables: Tables;
  findings: Findings;
  interval: string;
}

export interface ReadTable extends SurveyedTable {
  staged: string;
  /** For messages. */
  name: string;
  hasManyFiles: boolean;
}

const silent: Log = { info() {}, warn() {}, detail() {} };

/** Stages one of `tables`, and reads its dates and codes. */
export async function readTable(
  table: TableOptions,
  option: OptionPath,
  reading: Reading,
): Promise<ReadTable> {
  const { engine, findings, interval } = reading;
  const { files, joined } = await openInputs(engine, table, option);
  const staged = await stage(table, { files, joined }, option, reading);

  findings.startTable(nameOf(table));
  for (const file of files) findings.countRows(countRagged(file, 'too few or too many cells', findings));
  for (const file of joined ?? [])
    countRagged(file, 'too few or too many cells, in the joined table', findings);
  const surveyed = await new Survey(engine, table, staged, option, findings).run(binning(interval), {
    files,
    joined,
  });
  findings.finishTable();

  // One file that a spreadsheet has spoilt, or that is of the other ICD revision, would hide among sound ones.
  for (const file of surveyed.isSuspect && files.length > 1 ? files : []) {
    const alone = { ...table, path: file.header.path, date: undefined, knownAt: undefined };
    const unheard = new Findings(silent);
    unheard.startTable(alone.path);
    await new Survey(
      engine,
      alone,
      await stage(alone, { files: [file], joined }, option, reading),
      option,
      unheard,
    ).run(() => 0, { files: [file], joined });
  }
  return {
    ...surveyed,
    staged: staged.name,
    name: nameOf(table),
    hasManyFiles: files.length > 1 || files[0].file !== undefined,
  };
}

export async function openInputs(engine: Engine, table: RowsOptions, option: OptionPath): Promise<Inputs> {
  const expect = namedColumns(table);
  const files = await engine.open(table, expect, option);
  return { files, joined: table.join && (await engine.open(table.join, expect, [...option, 'join'])) };
}

export async function stage(
  table: RowsOptions,
  inputs: Inputs,
  option: OptionPath,
  { engine, tables }: Pick<Reading, 'engine' | 'tables'>,
) {
  if (table.sql === undefined) return stageTable(engine, table, inputs, option);
  const { files, joined } = inputs;
  const reshaped = await reshape(tables, table.sql, { data: files, ...(joined && { joined }) }, [
    ...option,
    'sql',
  ]);
  return blameSql([...option, 'sql'], stageTable(engine, table, { files: [reshaped] }, option));
}

function countRagged(file: Relation, reason: string, findings: Findings): number {
  const { count = 0, lines = [] } = file.ragged?.() ?? {};
  if (count > 0) findings.leaveOutRows(reason, count, `${file.header.path}, line ${lines.join(', ')}`);
  return count;
}
