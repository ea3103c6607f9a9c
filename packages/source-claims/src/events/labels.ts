import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { conceptKey, Gate, InputError, systemOf, type OptionPath } from '@medvec/sdk';
import { readCode } from '@medvec/sdk/codes';
import { listOf, placeCode, recordsColumn } from '@medvec/sdk/unstable';
import type { Concept } from './code-cells.js';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import type { Location, Relation } from '../engines/engine.js';
import { Attrition } from '../rows/attrition.js';
import type { ClaimsOptions, LabelsOptions, TableOptions } from '../options/options.js';
import { readRows } from '../rows/read-rows.js';
import { blameSql, reshape } from '../rows/reshape.js';

/** Gives the key of a code, if it is one of those wanted. */
type KeyOf = (told: string, written: string) => string | undefined;

/**
 * Reads names for these concepts only, since a dictionary such as OMOP's has millions of rows. The tables of
 * records among `labels` count as one, at the place of the first, so that a patient in two of them counts once.
 */
export async function readNames(
  engine: DuckDbEngine,
  { labels = [], tables = [], minPatients }: ClaimsOptions,
  concepts: Concept[],
): Promise<(key: string, gate: Gate) => string | undefined> {
  const wanted = new Set(concepts.map(({ key }) => key));
  const [before, after] = [new Map<string, string>(), new Map<string, string>()];
  const records: string[] = [];
  for (const [index, entry] of labels.entries()) {
    const option = ['labels', index];
    const keyOf = keysAmong(entry, (key) => wanted.has(key));
    const files = entry.patient ? [] : await openNames(engine, entry, option);
    const patients = entry.patient ? {} : await patientsOf(engine, entry, files, tables, option);
    if (patients) {
      const dates = engine.split.until === undefined ? {} : await datesOf(engine, entry, tables, option);
      records.push(await selectWordings(engine, { ...dates, ...patients, ...entry }, keyOf, option));
    } else {
      const reading = addNames(engine, entry, files, keyOf, records.length > 0 ? after : before, option);
      await (entry.sql === undefined ? reading : blameSql([...option, 'sql'], reading));
    }
  }

  const wordings = new Map<string, [text: string, patients: number][]>();
  const counted = `
    SELECT concept, wording, count(DISTINCT patient) AS patients FROM (${records.join(' UNION ALL ')})
    GROUP BY 1, 2 HAVING patients >= ${minPatients}`;
  type Row = { concept: string; wording: string; patients: number };
  for (const { concept, wording, patients } of records.length > 0 ? await engine.query<Row>(counted) : [])
    wordings.set(concept, [...(wordings.get(concept) ?? []), [wording, patients]]);
  return (key, gate) => before.get(key) ?? gate.commonest(wordings.get(key) ?? []) ?? after.get(key);
}

/** The names of these keys in the dictionaries. The records' own wordings are not a code's official name. */
export async function readDictionaries(
  engine: DuckDbEngine,
  options: ClaimsOptions,
  keys: readonly string[],
) {
  const labels = options.labels?.filter(({ patient }) => !patient);
  const nameOf = await readNames(
    engine,
    { ...options, labels },
    keys.map((key) => ({ key })),
  );
  const named = keys.map((key) => [key, nameOf(key, new Gate(Infinity))] as const);
  return new Map(named.flatMap(([key, name]) => (name ? [[key, name] as const] : [])));
}

/** Every name in these systems that the dictionaries have. Tables of records are left out: they show who has what. */
export async function readCodeBook(
  engine: DuckDbEngine,
  { labels = [], tables = [] }: ClaimsOptions,
  systems: readonly string[],
): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const [index, entry] of labels.entries()) {
    if (entry.patient || entry.onlyRecorded) continue;
    const option = ['labels', index];
    const files = await openNames(engine, entry, option);
    if (await patientsOf(engine, entry, files, tables, option)) continue;
    const keyOf = keysAmong(entry, (key) => systems.includes(systemOf(key)));
    await addNames(engine, entry, files, keyOf, names, option);
  }
  return names;
}

function keysAmong({ system: rule }: LabelsOptions, isWanted: (key: string) => boolean): KeyOf {
  return (told, written) => {
    const { system, code } = placeCode(rule, told, written);
    const canonical = system && readCode(system, code).code;
    const key = canonical && conceptKey(system, canonical);
    return key && isWanted(key) ? key : undefined;
  };
}

async function openNames(engine: DuckDbEngine, labels: LabelsOptions, option: OptionPath) {
  const files = await engine.open(labels, [labels.code, labels.label]);
  return labels.sql ? [await reshape(engine.tables, labels.sql, { data: files }, [...option, 'sql'])] : files;
}

/** How to tell the patients of a table of names, if it is one of records. */
async function patientsOf(
  engine: DuckDbEngine,
  labels: LabelsOptions,
  files: Relation[],
  tables: TableOptions[],
  option: OptionPath,
) {
  const [{ header }] = files;
  const shares = await sharingFiles(engine, labels);
  for (const { patient, join, sql, ...table } of tables) {
    const isOwn = await shares(table);
    if (!isOwn && !(await shares(join))) continue;
    const hasPatients = listOf(patient).every((name) => header.find(name).length > 0);
    if (hasPatients || (labels.sql && isOwn)) return { patient };
    if (isOwn) return { patient, join, sql };
  }
  // A query may leave the patients out of what it gives.
  const given = labels.sql ? await engine.open(labels, []) : [];
  const known = tables.flatMap(({ patient }) => listOf(patient));
  for (const { header } of [...files, ...given]) {
    const used = [labels.code, labels.label, ...listOf(systemColumnOf(labels))].flatMap((name) =>
      header.find(name),
    );
    const records = recordsColumn(header, used, known);
    if (!records) continue;
    if (records.countsPatients && files.every((file) => file.header.find(records.name).length > 0))
      return { patient: records.name };
    throw new InputError(
      `${header.path} has the column "${records.name}", so it seems to hold patients' records, and one patient's ` +
        'wording could become a label. Say which column holds the patients with `patient`, or give a code book.',
      { option },
    );
  }
  return undefined;
}

/** How the source dates the rows of a table of names, so that wordings from `until` on do not count. */
async function datesOf(
  engine: DuckDbEngine,
  labels: LabelsOptions,
  tables: TableOptions[],
  option: OptionPath,
) {
  const shares = await sharingFiles(engine, labels);
  for (const { date, knownAt, dateFormat, join, sql, ...table } of tables)
    if (table.part === labels.part && (await shares(table))) return { date, knownAt, dateFormat, join, sql };
  throw new InputError('With `until`, names from the records must be in one of `tables`, which dates them.', {
    option,
  });
}

async function sharingFiles({ parts }: DuckDbEngine, labels: LabelsOptions) {
  const own = (await parts.files(labels)).map((file) => realpathSync(file));
  // Spark takes a folder for the files below it.
  const places = new Set<string>();
  for (let path of own) for (; !places.has(path); path = dirname(path)) places.add(path);
  return async (location: Location = {}) =>
    (await parts.files(location)).some((file) => places.has(realpathSync(file)));
}

const systemColumnOf = ({ system }: LabelsOptions) =>
  typeof system === 'string' ? undefined : system.column;

/** SQL for `concept`, `wording` and `patient`. */
async function selectWordings(engine: DuckDbEngine, labels: LabelsOptions, keyOf: KeyOf, option: OptionPath) {
  const system = systemColumnOf(labels);
  const cells = { code: labels.code, label: labels.label, ...(system && { system }) };
  const table = { ...labels, patient: labels.patient!, codes: [], cells };
  const read = await readRows(table, option, { engine, tables: engine.tables, attrition: new Attrition() });
  const columns = ['x0 AS code', 'x1 AS wording', `${system ? "coalesce(x2, '')" : "''"} AS told`];
  const mark = await engine.split.marking(engine, read.staged.name);
  const rows = `(FROM (${mark(read.select(columns))}) WHERE learnt AND code <> '' AND wording <> '')`;
  const codes = await engine.query<{ told: string; code: string }>(`SELECT DISTINCT told, code FROM ${rows}`);
  const keys = await engine.load(
    { told: 'VARCHAR', code: 'VARCHAR', concept: 'VARCHAR' },
    codes.flatMap(({ told, code }) => listOf(keyOf(told, code)).map((key) => [told, code, key])),
  );
  return `SELECT concept, wording, patient FROM ${rows} JOIN ${keys} USING (told, code)`;
}

async function addNames(
  engine: DuckDbEngine,
  table: LabelsOptions,
  files: Relation[],
  keyOf: KeyOf,
  names: Map<string, string>,
  option: OptionPath,
) {
  const systemColumn = systemColumnOf(table);
  for (const file of files) {
    const cell = (name: string, key: string) =>
      `coalesce(trim(${file.cell(file.header.column(name, [...option, key]))}), '')`;
    const select = `
      SELECT DISTINCT ${systemColumn ? cell(systemColumn, 'system') : "''"}, ${cell(table.code, 'code')}, ${cell(table.label, 'label')}
      FROM ${file.from} ORDER BY 1, 2, 3`;
    for await (const rows of engine.tables.stream<string[]>(select)) {
      for (const [told, written, name] of rows) {
        const key = keyOf(told, written);
        if (key && name && !names.has(key)) names.set(key, name);
      }
    }
  }
}
