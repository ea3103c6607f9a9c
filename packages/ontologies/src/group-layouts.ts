import type { SystemRule } from '@medvec/codes';
import { InputError } from '@medvec/core';
import type { Table } from '@medvec/tables';

/** Where a published file keeps its codes and their groups. */
export interface GroupLayout {
  code: string;
  /** What the layout implies of its codes' system. */
  system: SystemRule | undefined;
  /** A code may have a group in each. */
  groups: { id: string; label?: string }[];
  /** Who made the groups, as the system of their keys. AHRQ numbers diagnoses and procedures alike. */
  grouper: string;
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

const phecodeColumns = [
  { column: 'vocabulary_id' },
  { column: 'flag', values: { 9: 'ICD9CM', 10: 'ICD10CM' } },
];

/** The paper's coarse grouping. */
const usualLevel = 2;

/** Names that tell a header from the note above it. */
export const publishedHeaders = [...ahrqSystems.keys(), 'phecode'];

/** Undefined for a table that is none of AHRQ's CCS and CCSR files, and no phecode map. */
export async function findGroupLayout(
  table: Table,
  level: number | undefined,
): Promise<GroupLayout | undefined> {
  return (await ahrqLayout(table, level)) ?? phecodeLayout(table);
}

function firstOf(table: Table, names: Iterable<string>): string | undefined {
  return [...names].find((name) => table.find(name).length > 0);
}

async function ahrqLayout(table: Table, level: number | undefined): Promise<GroupLayout | undefined> {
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
  const system =
    code !== 'ICD-9-CM CODE' || (await holdsDiagnoses(table, code)) ? ahrqSystems.get(code)! : 'ICD9Proc';
  const tool = /CCSR/i.test(ids[0]) ? 'CCSR' : hasLevels ? 'CCSMulti' : 'CCS';
  return {
    code,
    system,
    groups: ids.map((id) => ({ id, label: firstOf(table, [`${id} DESCRIPTION`, `${id} LABEL`]) })),
    grouper: system.endsWith('CM') ? tool : `${tool}Proc`,
    hasLevels,
  };
}

/** AHRQ heads ICD-9 diagnoses and procedures alike, but only diagnoses have these columns, or such codes. */
async function holdsDiagnoses(table: Table, code: string): Promise<boolean> {
  if (firstOf(table, ['OPTIONAL CCS CATEGORY', 'CCS LVL 4'])) return true;
  for await (const { cells } of table.rows([code])) if (/^([VE]|\d{5}|\d{3}\.)/i.test(cells[0])) return true;
  return false;
}

function phecodeLayout(table: Table): GroupLayout | undefined {
  const code = firstOf(table, phecodeSystems.keys());
  if (!code || table.find('phecode').length === 0) return undefined;
  return {
    code,
    system: phecodeColumns.find(({ column }) => table.find(column).length > 0) ?? phecodeSystems.get(code),
    groups: [
      {
        id: 'phecode',
        label: firstOf(table, ['phecode_string', 'phecode_str', 'PhecodeString', 'Phenotype']),
      },
    ],
    grouper: 'Phecode',
  };
}
