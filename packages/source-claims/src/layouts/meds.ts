import { dirname, sep } from 'node:path';
import type { Tables } from '@medvec/sdk';
import { readCode } from '@medvec/sdk/codes';
import { quoteName, quoteText, type Table } from '@medvec/sdk/tables';
import { groupFiles, type Layout, type LayoutLabels, type LayoutPeople } from './layout.js';
import { births, deaths, noEvent, patternsFor, sexCode, vocabulariesOf } from './meds-codes.js';

/** OMOP derives these from the conditions and drugs, which are read themselves. */
const eras = ['condition_era', 'drug_era', 'dose_era'];

/** The standard's `data` folder, wherever the files show one; the task labels beside it are not events. */
function eventsFolder(files: string[]): string {
  let root = dirname(files[0] ?? sep);
  while (!files.every((file) => file.startsWith(root + sep)) && root !== dirname(root)) root = dirname(root);
  const data = `${root}${sep}data${sep}`;
  return files.some((file) => file.startsWith(data)) ? data : root;
}

/** A SNOMED concept's code has 00 or 10 before its check digit. */
function isCode(vocabulary: string, value: string): boolean {
  return vocabulary === 'SNOMED' ? /[01]0\d$/.test(value) : readCode(vocabulary, value).code !== undefined;
}

/**
 * OMOP_MEDS follows a vocabulary's name with a code in some tables and versions, and with a concept id in others.
 * Most ids do not have the form of a code. Those of drugs do, and there it always writes ids.
 */
async function vocabulariesWithIds(tables: Tables, shard: Table, isOmop: boolean): Promise<string[]> {
  const code = quoteName(shard.column('code'));
  const own = shard.find('table_name').map((name) => ` AND coalesce(${quoteName(name)}, '') NOT LIKE '%era'`);
  const values = await tables.query<{ name: string; value: string }>(`
    SELECT DISTINCT split_part(${code}, '//', 1) AS name, split_part(${code}, '//', 2) AS value
    FROM ${await shard.relation()} WHERE regexp_matches(${code}, '^[^/]+//[^/]*\\d')${own.join('')}`);
  return [...new Set(Object.values(vocabulariesOf).flat())].filter((vocabulary) => {
    if (vocabulariesOf.drugs.includes(vocabulary)) return isOmop;
    const its = values.filter(({ name }) => name === vocabulary);
    const ids = its.filter(({ value }) => /^\d+$/.test(value) && !isCode(vocabulary, value));
    return ids.length > its.length / 2;
  });
}

/** Birth, death and sex are events like any other. */
function peopleAmongEvents(shard: Table, patient: string): LayoutPeople {
  const [id, time, code] = [patient, 'time', 'code'].map((name) => quoteName(shard.column(name)));
  const timeOf = (codes: string[]) => `if(${code} IN (${codes.map(quoteText).join(', ')}), ${time}, NULL)`;
  const told = `nullif(regexp_extract(lower(${code}), ${quoteText(sexCode)}, 1), '')`;
  const sex = `replace(replace(${told}, '8532', 'f'), '8507', 'm')`;
  const facts = `${timeOf(births)} AS birth, ${timeOf(deaths)} AS death, ${sex} AS sex`;
  return {
    name: 'data',
    patient: 'patient',
    birth: 'birth',
    sex: 'sex',
    death: 'death',
    sql: `FROM (SELECT ${id} AS patient, ${facts} FROM data) WHERE coalesce(birth, death, sex) IS NOT NULL`,
  };
}

export const meds: Layout = {
  title: 'MEDS',
  expects: 'Parquet files with subject_id, time and code, usually in data/',
  find(files) {
    const events = eventsFolder(files);
    const found = groupFiles(files, (file) => {
      if (/[/\\]metadata[/\\](subject|patient)_splits\.parquet$/.test(file)) return 'splits';
      if (/[/\\]metadata[/\\]codes\.parquet$/.test(file)) return 'codes';
      if (!/\.parquet$/i.test(file) || /[/\\]metadata[/\\][^/\\]+$/.test(file)) return undefined;
      return file.startsWith(events) ? 'data' : undefined;
    });
    const shards = found.get('data') ?? [];
    const isIn = (split: RegExp) => (file: string) =>
      split.test(file.slice(events.length).split(sep).find(Boolean)!);
    const apart = shards.filter(isIn(/^(tuning|held_out)$/));
    if (apart.length === 0 || !shards.some(isIn(/^train$/))) return found;
    // The first shard shows how codes are spelt, so it is one of training's.
    return new Map([
      ...found,
      ['data', [...shards.filter((file) => !apart.includes(file)), ...apart]],
      ['held_out', apart],
    ]);
  },
  async contents(found, { include }, tables) {
    if (!found.has('data')) return { tables: [], labels: [] };
    const shard = await tables.open(found.get('data')![0]);
    const metadata = found.has('codes') ? await tables.open(found.get('codes')![0]) : undefined;
    const has = (table: Table | undefined, column: string) =>
      table !== undefined && table.find(column).length > 0;
    const hasIds = has(metadata, 'concept_id');
    // Early versions called a subject a patient.
    const patient = has(shard, 'patient_id') && !has(shard, 'subject_id') ? 'patient_id' : 'subject_id';
    const patterns = patternsFor(include, await vocabulariesWithIds(tables, shard, hasIds));

    // A description may be made from the records, and may tell of the status that was cut from a drug's code.
    const named = { patterns: patterns.filter(({ system }) => system !== 'Medication') };
    const labels: LayoutLabels = hasIds
      ? { name: 'codes', system: 'OMOP', code: 'concept_id', label: 'description', onlyRecorded: true }
      : {
          name: 'data',
          join: { name: 'codes', on: 'code' },
          patient,
          system: named,
          code: 'code',
          label: 'description',
        };
    return {
      tables: [
        {
          name: 'data',
          patient,
          date: 'time',
          timeOfDay: true,
          where: [
            { column: 'code', not: births, unlike: noEvent },
            ...(has(shard, 'table_name') ? [{ column: 'table_name', not: eras }] : []),
          ],
          codes: [{ system: { patterns }, columns: 'code', foldCase: ['Medication'] }],
        },
      ],
      labels: has(metadata, 'description') ? [labels] : [],
      people: has(shard, patient) && has(shard, 'time') ? [peopleAmongEvents(shard, patient)] : [],
      holdOut: found.has('splits')
        ? { name: 'splits', patient, where: [{ column: 'split', not: 'train' }] }
        : found.has('held_out')
          ? { name: 'held_out', patient }
          : undefined,
    };
  },
};
