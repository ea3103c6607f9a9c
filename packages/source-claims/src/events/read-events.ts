import { InputError, message, systemOf } from '@medvec/sdk';
import type { DataReport, Log, Progress, Tables } from '@medvec/sdk';
import { canonicalSystem } from '@medvec/sdk/codes';
import type { Labels } from '@medvec/sdk/ontologies';
import { compareText, formatCount, indexKeys } from '@medvec/sdk/unstable';
import { fullKey, type Concept } from './code-cells.js';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import type { Engine } from '../engines/engine.js';
import { Attrition } from '../rows/attrition.js';
import type { ClaimsOptions } from '../options/options.js';
import { readDictionaries } from './labels.js';
import { patientsIn, requireSamePatients } from './patient-ids.js';
import { readTable, valuesOf } from './read-table.js';
import { recode, type Recoding } from './recode.js';
import { recordsOf } from './recoding-records.js';
import type { CellValues, Store, StoredRows } from './store.js';
import { warnOfSplitCodes } from './split-codes.js';
import type { Split } from './split.js';
import { gateSystems } from './system-names.js';

export interface Services<Rows extends StoredRows> {
  engine: Engine;
  store: Store<Rows>;
  /** Reads dictionaries of labels, whatever the engine. */
  duckDb: DuckDbEngine;
  /** Reads recoding tables, whatever the engine. */
  tables: Tables;
  split: Split;
  /** The names in the experiment's `labels`. */
  labels: Labels;
  log: Log;
  progress: Progress;
}

/** All of a source's tables, with their codes read. */
export interface Events<Rows = unknown> {
  /** The concepts of each cell. */
  tables: CellValues<Rows, number>[];
  /** A concept is a position in these, which are in the order of their keys. */
  concepts: Concept[];
  keys: string[];
  /** The keys of the concepts that training sees. */
  learnt: ReadonlySet<string>;
  report: DataReport;
  choices: Recoding['choices'];
  gemChoices: Recoding['gemChoices'];
  /** A system's name as it may be stored. */
  shown: (system: string) => string;
}

export async function readEvents<Rows extends StoredRows>(
  options: ClaimsOptions,
  services: Services<Rows>,
): Promise<Events<Rows>> {
  const { engine, split, log, progress } = services;
  const tables = options.tables!;

  const attrition = new Attrition(log);
  const labels: Labels = async (keys) =>
    new Map([...(await readDictionaries(services.duckDb, options, keys)), ...(await services.labels(keys))]);
  const coded = [];
  for (const [index, table] of tables.entries()) {
    progress('Reading tables', index, tables.length);
    coded.push(
      await readTable(table, ['tables', index], {
        ...services,
        attrition,
        labels,
        interval: options.interval,
      }),
    );
  }
  progress('Reading tables', tables.length, tables.length);
  const rows = coded.map(({ rows }) => rows);
  if (!options.differentPatients) await requireSamePatients(engine, rows);

  const { recoded, choices, gemChoices } = await recode(
    recordsOf(coded, options, services),
    options.recode ?? [],
    services,
  );
  const targets = ({ key, suffix }: Concept) => recoded.get(key)!.map((target) => ({ key: target, suffix }));
  const byKey = new Map<string, Concept>();
  const learnt = new Set<string>();
  for (const found of coded.flatMap(({ concepts }) => concepts)) {
    for (const target of targets(found.concept)) {
      byKey.set(fullKey(target), target);
      if (found.learnt) learnt.add(fullKey(target));
    }
  }
  const keys = [...byKey.keys()].sort(compareText);
  const shown = await gateSystems(coded, recoded, options, services);
  const report = attrition.finish(shown);
  if (keys.length === 0) throw nothingRead(report);
  const systems = new Set([...learnt].map((key) => shown(systemOf(key))));
  // A GEM keeps a few codes on purpose.
  for (const { gems, from } of options.recode ?? [])
    if (gems) systems.delete(canonicalSystem(from!.system as string));
  warnOfMixedRevisions(systems, log);
  warnOfSplitCodes(learnt, shown, log);

  const ids = indexKeys(keys);
  await split.requireListedPatients(engine, () => patientsIn(rows));
  if (learnt.size === 0) throw nothingToLearn(split, report);
  return {
    tables: valuesOf(coded, (concept) => targets(concept).map((target) => ids.get(fullKey(target))!)),
    learnt,
    concepts: keys.map((key) => byKey.get(key)!),
    keys,
    report,
    choices,
    gemChoices,
    shown,
  };
}

function nothingRead({ tables, systems }: DataReport): InputError {
  const reasons = (leftOut: Record<string, number>) =>
    Object.entries(leftOut)
      .map(([reason, count]) => `, ${formatCount(count)} left out (${reason})`)
      .join('');
  const lines = [
    ...tables.map(({ path, rows, leftOut }) => `${path}: ${formatCount(rows)} rows${reasons(leftOut)}`),
    ...systems.map(
      ({ system, codes, leftOut }) => `${system}: ${formatCount(codes)} codes${reasons(leftOut)}`,
    ),
  ];
  return new InputError(`No event could be read. Check the columns and their systems.\n${lines.join('\n')}`, {
    option: ['tables'],
  });
}

function nothingToLearn({ until }: Split, { dates }: DataReport): InputError {
  return until === undefined
    ? new InputError(
        'Every patient is held out, so there is nothing to learn from. If the table lists both sides, pick its rows with `where`.',
        { option: ['holdOut'] },
      )
    : new InputError(
        `No training patient has an event that was known before \`until\`. The dates run from ${dates?.first} to ${dates?.last}.`,
        { option: ['until'] },
      );
}

function warnOfMixedRevisions(systems: Set<string>, log: Log): void {
  for (const [older, newer] of [
    ['ICD9CM', 'ICD10CM'],
    ['ICD9Proc', 'ICD10PCS'],
  ]) {
    if (!systems.has(older) || !systems.has(newer)) continue;
    log.warn(
      message`ICD-9 and ICD-10 both occur (${older} and ${newer}), which splits each concept in two. To join them, \`recode\` one into the other by the GEMs.`,
    );
  }
}
