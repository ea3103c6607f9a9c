// The sources and evaluators of the data sets on which trainers are compared.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Gate, remember } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import { writeDelimited } from '@medvec/tables';
import { tally } from '@medvec/text';
import type { EmbeddingEvaluator } from 'medvec/plugin';
import { startPlugin } from 'medvec/testing';

/** Gives a path inside the folder of public data sets. */
type Locate = (...parts: string[]) => string;

function visits(path: string | string[], patient: string, columns: Record<string, string>) {
  const codes = Object.entries(columns).map(([system, columns]) => ({ system, columns }));
  return {
    use: 'claims' as const,
    minPatients: 5,
    differentPatients: true,
    tables: [path].flat().map((path) => ({ path, patient, codes })),
  };
}

function ccs(data: Locate) {
  return { use: 'group-relatedness' as const, groups: data('ontologies', 'ccs-icd9', '$dxref 2015.csv') };
}

/** Each ICD-9 diagnosis's single-level CCS category. */
export function ccsGroups(data: Locate): Promise<ReadonlyMap<string, string>> {
  return groupsIn({ groups: ccs(data).groups });
}

/** Each concept's first group, in a file that `group-relatedness` reads. */
export async function groupsIn(options: object): Promise<ReadonlyMap<string, string>> {
  const started = await startPlugin(
    evaluators.find(({ name }) => name === 'group-relatedness')!,
    options,
  );
  try {
    return await (started.product as EmbeddingEvaluator).groups!();
  } finally {
    await started.close();
  }
}

function cmsNames(data: Locate) {
  return { path: data('ontologies', 'choi-2016', 'CMS32_DESC_LONG_DX.txt'), system: 'ICD9CM' };
}

export function nhds(data: Locate) {
  const path = data('events', 'nhds-2010', 'nhds2010.csv.gz');
  return {
    source: visits(path, 'id', { ICD9CM: 'dx??', ICD9Proc: 'pc??' }),
    labels: [cmsNames(data)],
    evaluators: { groups: ccs(data) },
  };
}

export function namcs(data: Locate, years = [2006, 2007, 2008, 2009, 2010]) {
  const paths = years.map((year) => data('events', 'namcs-2006-2010', `namcs${year}.csv.gz`));
  const treats = { use: 'pair-relatedness' as const, pairs: data('ontologies', 'namcs', 'may-treat.tsv') };
  const names = (file: string, code: string, system: string) => ({
    path: data('events', 'namcs-2006-2010', file),
    code,
    label: 'LABEL',
    system,
  });
  return {
    source: visits(paths, 'VISIT_ID', { ICD9CM: 'DIAG?', Multum: 'DRUGID?' }),
    labels: [
      cmsNames(data),
      names('diag_labels.csv', 'DIAG', 'ICD9CM'),
      names('drugid_labels.csv', 'DRUGID', 'Multum'),
    ],
    evaluators: { groups: ccs(data), 'may-treat': treats },
  };
}

/** Later years, in ICD-10-CM, on which no constant was chosen. Its rows have no ids, so it is copied with some. */
export async function laterNamcs(data: Locate, folder: string) {
  const at = (file: string) => data('events', 'namcs-2016-2018', file);
  const [header, ...rows] = (await readText(at('visits.csv.gz'))).trimEnd().split('\n');
  const path = join(folder, 'namcs-2016-2018.csv');
  await writeFile(path, [`VISIT_ID,${header}`, ...rows.map((row, id) => `${id},${row}`)].join('\n'));
  const drugs = (await readText(at('labels.csv.gz')))
    .split('\n')
    .filter((line) => line.startsWith('DRUGID,'));
  const names = join(folder, 'drug-names.csv');
  await writeFile(names, ['field,code,label', ...drugs].join('\n'));
  const ccsr = await groupsIn({
    groups: data('ontologies', 'icd10cm', 'ccsr-first-category.csv.gz'),
    system: 'ICD10CM',
  });
  return {
    source: visits(path, 'VISIT_ID', { ICD10CM: 'DIAG?', Multum: 'DRUGID*' }),
    labels: [
      { path: data('ontologies', 'icd10cm', 'icd10cm_order_2026.txt.gz'), system: 'ICD10CM' },
      { path: names, code: 'code', label: 'label', system: 'Multum' },
    ],
    evaluators: { groups: await groupsOfStems(ccsr, /^ICD10CM:\w{3}(\.\w)?/, join(folder, 'ccsr.csv')) },
  };
}

/** Dated visits, coded to three characters. Its terms forbid `membership` and planted pairs. */
export async function meps(data: Locate, folder: string, interval = '1 month') {
  const codes = [{ system: { column: 'system' }, columns: 'code' }];
  const table = { path: data('events', 'meps', 'visits-*.csv.gz'), patient: 'person', date: 'date', codes };
  const chapters = await groupsIn({
    groups: data('ontologies', 'ccs-icd9', 'ccs_multi_dx_tool_2015.csv.gz'),
    level: 1,
  });
  return {
    source: { use: 'claims' as const, interval, minPatients: 5, tables: [table] },
    labels: [],
    evaluators: { chapters: await groupsOfStems(chapters, /^[^.]+/, join(folder, 'chapters.csv')) },
  };
}

/** For codes that were cut short: each stem goes in the group that most of its codes are in. */
async function groupsOfStems(groups: ReadonlyMap<string, string>, stem: RegExp, path: string) {
  const members = new Map<string, string[]>();
  for (const [key, group] of groups) remember(members, stem.exec(key)![0], () => []).push(group);
  const rows = [...members].map(([key, all]) => [key, Gate.open.commonest(tally(all))!]);
  await writeDelimited(path, ['concept', 'group'], rows);
  return { use: 'group-relatedness' as const, groups: path };
}

async function readText(path: string): Promise<string> {
  return gunzipSync(await readFile(path)).toString();
}

/** What `simulateClaims` wrote into a folder. */
export function simulated(folder: string, interval = '1 month') {
  const codes = [{ system: { column: 'system' }, columns: 'code' }];
  const table = { path: join(folder, 'claims.csv'), patient: 'patient', date: 'date', codes };
  return {
    source: { use: 'claims' as const, interval, minPatients: 5, tables: [table] },
    labels: [],
    evaluators: {
      groups: { use: 'group-relatedness' as const, groups: join(folder, 'groups.csv') },
      'may-treat': { use: 'pair-relatedness' as const, pairs: join(folder, 'may-treat.csv') },
    },
  };
}

export type DataSet =
  | ReturnType<typeof nhds | typeof namcs | typeof simulated>
  | Awaited<ReturnType<typeof laterNamcs | typeof meps>>;

/** The usual number of simulated patients, unless BENCH_SIZE gives a share of it for a quick trial. */
export function patientsAtSize(usual: number): number {
  return Math.ceil(usual * Number(process.env.BENCH_SIZE ?? 1));
}
