import { InputError } from '@medvec/core';
import type { Table } from '@medvec/tables';

/** Where a published file keeps its codes and their groups. */
export interface GroupLayout {
  code: string;
  /** The column that gives each code's system. */
  systemColumn?: string;
  /** The system that the layout implies, given all the codes. */
  system(codes: readonly string[]): string | undefined;
  /** A code may have a group in each. */
  groups: { id: string; label?: string }[];
  /** AHRQ numbers its diagnosis and procedure categories alike. A phecode means one thing in every system. */
  scheme: 'CCS' | 'phecode';
  hasLevels?: boolean;
}

const ahrqSystems = new Map([
  ['ICD-9-CM CODE', 'ICD9CM'],
  ['ICD-10-CM CODE', 'ICD10CM'],
  ['ICD-10-PCS CODE', 'ICD10PCS'],
  ['ICD-10-PCS', 'ICD10PCS'],
]);

const phecodeSystems = new Map([
  ['icd9', 'ICD9CM'],
  ['icd9cm', 'ICD9CM'],
  ['icd10cm', 'ICD10CM'],
  ['icd10', 'ICD10'],
  ['icd', undefined],
  ['code', undefined],
]);

/** The paper's coarse grouping. */
const usualLevel = 2;

/** Names that tell a header from the note above it. */
export const publishedHeaders = [...ahrqSystems.keys(), 'phecode'];

/** Undefined for a table that is none of AHRQ's CCS and CCSR files, and no phecode map. */
export function findGroupLayout(table: Table, level: number | undefined): GroupLayout | undefined {
  return ahrqLayout(table, level) ?? phecodeLayout(table);
}

function firstOf(table: Table, names: Iterable<string>): string | undefined {
  return [...names].find((name) => table.find(name).length > 0);
}

function ahrqLayout(table: Table, level: number | undefined): GroupLayout | undefined {
  const code = firstOf(table, ahrqSystems.keys());
  const levels = table.find('*CCS LVL ?');
  const categories = ['CCS CATEGORY', 'CCSR CATEGORY', 'CCSR CATEGORY ?', 'PRCCSR'].flatMap((name) =>
    table.find(name),
  );
  if (!code || levels.length + categories.length === 0) return undefined;

  const hasLevels = levels.length > 0 && (level !== undefined || categories.length === 0);
  const ids = hasLevels ? table.find(`*CCS LVL ${level ?? usualLevel}`) : categories;
  if (ids.length === 0) {
    throw new InputError(`${table.path} has only these levels: ${levels.join(', ')}.`, { option: ['level'] });
  }
  // AHRQ heads ICD-9 diagnoses and procedures alike, but only diagnoses have these columns, or such codes.
  const areDiagnoses = (codes: readonly string[]) =>
    firstOf(table, ['OPTIONAL CCS CATEGORY', 'CCS LVL 4']) ||
    codes.some((cell) => /^([VE]|\d{5}|\d{3}\.)/i.test(cell));
  return {
    code,
    system: (codes) => (code !== 'ICD-9-CM CODE' || areDiagnoses(codes) ? ahrqSystems.get(code) : 'ICD9Proc'),
    groups: ids.map((id) => ({ id, label: firstOf(table, [`${id} DESCRIPTION`, `${id} LABEL`]) })),
    scheme: 'CCS',
    hasLevels,
  };
}

function phecodeLayout(table: Table): GroupLayout | undefined {
  const code = firstOf(table, phecodeSystems.keys());
  if (!code || table.find('phecode').length === 0) return undefined;
  return {
    code,
    systemColumn: firstOf(table, ['vocabulary_id', 'flag']),
    system: () => phecodeSystems.get(code),
    groups: [
      {
        id: 'phecode',
        label: firstOf(table, ['phecode_string', 'phecode_str', 'PhecodeString', 'Phenotype']),
      },
    ],
    scheme: 'phecode',
  };
}
