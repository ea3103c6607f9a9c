import type { Log, OptionPath } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { nameOf, type Engine, type Relation } from './engine.js';
import { Findings } from './findings.js';
import { binning } from './interval.js';
import type { TableOptions } from './options.js';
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

const silent: Log = { info() {}, warn() {}, detail() {} };

/** Stages one of `tables`, and reads its dates and codes. */
export async function readTable(
  table: TableOptions,
  option: OptionPath,
  reading: Reading,
): Promise<SurveyedTable & { staged: string }> {
  const { engine, findings, interval } = reading;
  const expect = namedColumns(table);
  const files = await engine.open(table, expect, option);
  const joined = table.join && (await engine.open(table.join, expect, [...option, 'join']));
  const staged = await stage(table, { files, joined }, option, reading);

  findings.startTable(nameOf(table));
  for (const file of files) findings.countRows(countRagged(file, 'too few or too many cells', findings));
  for (const file of joined ?? [])
    countRagged(file, 'too few or too many cells, in the joined table', findings);
  const surveyed = await new Survey(engine, table, staged, option, findings).run(binning(interval));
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
    ).run(() => 0);
  }
  return { ...surveyed, staged: staged.name };
}

async function stage(table: TableOptions, inputs: Inputs, option: OptionPath, { engine, tables }: Reading) {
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
