import { dirname, sep } from 'node:path';
import { eventKinds, type EventKind } from '../options.js';
import type { Layout } from './layout.js';

/** `ICD10CM/E11.9`, as data converted from OMOP has it, with one slash or two. */
function vocabularies(...names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => [`${name}/`, `${name}//`].map((prefix) => [prefix, name])),
  );
}

/** MEDS leaves the spelling of codes to each data set. These are the spellings of its MIMIC and OMOP converters. */
const prefixesOf: Record<EventKind, Record<string, string>> = {
  diagnoses: {
    'DIAGNOSIS//ICD//9//': 'ICD9CM',
    'DIAGNOSIS//ICD//10//': 'ICD10CM',
    ...vocabularies('ICD9CM', 'ICD10CM', 'SNOMED'),
  },
  procedures: {
    'PROCEDURE//ICD//9//': 'ICD9Proc',
    'PROCEDURE//ICD//10//': 'ICD10PCS',
    ...vocabularies('ICD9Proc', 'ICD10PCS', 'CPT4', 'SNOMED'),
    'HCPCS/': 'HCPCS',
    // MIMIC's converter puts a description here, not a code.
    'HCPCS//': 'Service',
  },
  drugs: { 'MEDICATION//': 'Medication', ...vocabularies('RxNorm', 'RxNorm Extension', 'NDC', 'CVX') },
  labs: { 'LAB//': 'Lab', ...vocabularies('LOINC') },
};

/** Not every converter writes the column. */
const withDescriptions = 'FROM data UNION ALL BY NAME SELECT NULL::VARCHAR AS description WHERE false';

const isParquet = (file: string) => /\.parquet$/i.test(file);

/** The standard's `data` folder, wherever the files show one; the task labels beside it are not events. */
function eventsFolder(files: string[]): string {
  let root = dirname(files[0]);
  while (!files.every((file) => file.startsWith(root + sep)) && root !== dirname(root)) root = dirname(root);
  const data = `${root}${sep}data${sep}`;
  return files.some((file) => file.startsWith(data)) ? data : root;
}

export const meds: Layout = {
  title: 'MEDS',
  expects: 'Parquet files with subject_id, time and code, usually in data/',
  tableOf(file, all) {
    if (/[/\\]metadata[/\\]codes\.parquet$/.test(file)) return 'codes';
    if (!isParquet(file) || /[/\\]metadata[/\\][^/\\]+$/.test(file)) return undefined;
    return file.startsWith(eventsFolder(all)) ? 'data' : undefined;
  },
  contents(_, { include }) {
    const prefixes = Object.fromEntries(
      (include ?? eventKinds).flatMap((kind) => Object.entries(prefixesOf[kind])),
    );
    const system = { prefixes: include ? prefixes : { ...prefixes, '': 'MEDS' } };
    return {
      tables: [
        {
          name: 'data',
          patient: 'subject_id',
          date: 'time',
          where: [{ column: 'code', not: 'MEDS_BIRTH' }],
          codes: [{ system, columns: 'code' }],
        },
      ],
      labels: [{ name: 'codes', system, code: 'code', label: 'description', sql: withDescriptions }],
    };
  },
};
