// The sources and evaluators of the data sets on which trainers are compared.

import { join } from 'node:path';
import evaluators from '@medvec/eval-ontology';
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
export async function ccsGroups(data: Locate): Promise<ReadonlyMap<string, string>> {
  const { use, ...options } = ccs(data);
  const started = await startPlugin(
    evaluators.find(({ name }) => name === use)!,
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

export type DataSet = ReturnType<typeof nhds | typeof namcs | typeof simulated>;

/** The usual number of simulated patients, unless BENCH_SIZE gives a share of it for a quick trial. */
export function patientsAtSize(usual: number): number {
  return Math.ceil(usual * Number(process.env.BENCH_SIZE ?? 1));
}
