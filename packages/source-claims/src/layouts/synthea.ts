import type { EventKind } from '../options/options.js';
import { codeSystemUris, usualSystems } from './code-system-uris.js';
import { byFileName } from './file-names.js';
import type { Contents, Layout } from './layout.js';
import { peopleIn } from './people-columns.js';

const files: [name: string, kind: EventKind, system: string][] = [
  ['conditions', 'diagnoses', 'SNOMED'],
  ['procedures', 'procedures', 'SNOMED'],
  ['medications', 'drugs', 'RxNorm'],
  ['immunizations', 'drugs', 'CVX'],
  ['observations', 'labs', 'LOINC'],
];

/** Versions that have a SYSTEM column fill it with Synthea's own names, or with FHIR's. */
function systemsOf(kind: EventKind): Record<string, string> {
  const icd = kind === 'diagnoses' ? { ICD10: 'ICD10CM', 'ICD10-CM': 'ICD10CM' } : undefined;
  return {
    'SNOMED-CT': 'SNOMED',
    ...icd,
    ...(kind === 'procedures' && { CDT: 'CDT' }),
    ...Object.fromEntries(
      [...codeSystemUris(kind)].filter(
        ([uri, system]) => uri.startsWith('http') && usualSystems[kind].includes(system),
      ),
    ),
  };
}

/** Without CATEGORY there is no telling a lab test from a vital sign, but these scores are plainly neither. */
const qualityOfLife = { column: 'CODE', not: ['QALY', 'DALY', 'QOLS'] };

export const synthea: Layout = {
  title: 'Synthea CSV',
  expects: 'conditions.csv, procedures.csv, medications.csv, immunizations.csv or observations.csv',
  find: byFileName(...files.map(([name]) => name), 'patients', 'payer_transitions'),
  async contents(found, _, tables) {
    const person = { name: 'patients', patient: 'Id', birth: 'BIRTHDATE', sex: 'GENDER', death: 'DEATHDATE' };
    // Care is recorded with insurance or without, and a time without it has its row too.
    const cover = { name: 'payer_transitions', patient: 'PATIENT' };
    const people = [
      ...(await peopleIn(found, tables, person)),
      ...(await peopleIn(found, tables, { ...cover, start: 'START_DATE', end: 'END_DATE' })),
      ...(await peopleIn(found, tables, { ...cover, start: 'START_YEAR', end: 'END_YEAR' })),
    ];
    const contents: Contents = { tables: [], labels: [], people };
    for (const [name, kind, usual] of files) {
      // Columns have come and gone between versions.
      const header = found.has(name)
        ? await tables.open(found.get(name)![0], { expect: ['PATIENT', 'CODE'] })
        : undefined;
      const has = (column: string) => header !== undefined && header.find(column).length > 0;
      const system = has('SYSTEM') ? { column: 'SYSTEM', values: systemsOf(kind) } : usual;
      const labs = has('CATEGORY') ? { column: 'CATEGORY', is: 'laboratory' } : qualityOfLife;
      contents.tables.push({
        name,
        patient: 'PATIENT',
        date: has('DATE') ? 'DATE' : 'START',
        timeOfDay: true,
        encounter: 'ENCOUNTER',
        ...(kind === 'labs' && { where: [labs] }),
        codes: [{ kind, system, columns: 'CODE' }],
      });
      contents.labels.push({ name, kind, patient: 'PATIENT', system, code: 'CODE', label: 'DESCRIPTION' });
    }
    return contents;
  },
};
