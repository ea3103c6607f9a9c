import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount, formatShare } from '@medvec/core';
import { readManifest } from '@medvec/graphs';
import { createTables, writeDelimited, type Tables } from '@medvec/tables';
import { runExperiment, shareCounts, type ExperimentConfig } from 'medvec';
import type { Bench } from '../harness/index.js';
import { halvesOfNhds } from './uses/nhds.js';

type Sources = NonNullable<ExperimentConfig['sources']>;
type Evaluators = NonNullable<ExperimentConfig['evaluators']>;

/** What suppressing small cells costs in coverage and quality, and what merging two sites gives back. */
export default async function (bench: Bench) {
  const ccs = (name: string) => bench.data('ontologies', 'ccs-icd9', name);
  const byCcs: Evaluators = {
    'ccs-fine': { use: 'group-relatedness', groups: ccs('$dxref 2015.csv') },
    'ccs-coarse': { use: 'group-relatedness', groups: ccs('ccs_multi_dx_tool_2015.csv.gz'), level: 2 },
  };
  const mayTreat: Evaluators[string] = {
    use: 'pair-relatedness',
    pairs: bench.data('ontologies', 'namcs', 'may-treat.tsv'),
  };
  const nhds = bench.data('events', 'nhds-2010', 'nhds2010.csv.gz');
  const discharges = (path: string) => claims(path, 'id', { ICD9CM: 'dx??', ICD9Proc: 'pc??' });
  const namcs = bench.data('events', 'namcs-2006-2010', 'namcs20*.csv.gz');
  const visits = claims(namcs, 'VISIT_ID', { ICD9CM: 'DIAG?', Multum: 'DRUGID?' });

  const tables = createTables({ scratch: bench.folder, threads: bench.threads });
  try {
    if (bench.wants('NHDS')) await cost(bench, tables, 'NHDS', discharges(nhds), byCcs);
    if (bench.wants('NAMCS')) await cost(bench, tables, 'NAMCS', visits, { ...byCcs, 'may-treat': mayTreat });
    if (bench.wants('Halves')) {
      const [first, second] = await Promise.all(
        (await halvesOfNhds(bench, tables)).map((path, half) =>
          release(bench, `half-${half}`, discharges(path)),
        ),
      );
      const sites = { first, second, merged: [first, second] };
      const sources = Object.entries(sites).map(([name, path]) => [name, { use: 'graph', path }] as const);
      await score(bench, 'Halves of NHDS', Object.fromEntries(sources), byCcs);
    }
  } finally {
    await tables.close();
  }
}

function claims(path: string, patient: string, columns: Record<string, string>): Sources[string] {
  const codes = Object.entries(columns).map(([system, columns]) => ({ system, columns }));
  return { use: 'claims', tables: [{ path, patient, codes }] };
}

async function release(bench: Bench, name: string, source: Sources[string], minPatients?: number) {
  const out = join(bench.folder, name);
  await shareCounts({ sources: { source } }, { out, minPatients, threads: bench.threads });
  return out;
}

async function cost(
  bench: Bench,
  tables: Tables,
  name: string,
  records: Sources[string],
  evaluators: Evaluators,
) {
  const all = await release(bench, `${name}-all`, records, 1);
  const released = await release(bench, name, records);
  const unbounded = await withoutBounds(tables, all, released);
  const whole = await coverage(tables, all, 1);
  const stages = {
    'All counts': whole,
    'The floor alone': await coverage(tables, all, 11),
    'Close pairs dropped': await coverage(tables, unbounded, 1),
    Released: await coverage(tables, released, 1),
  };
  bench.table(
    `${name}: coverage`,
    Object.entries(stages).map(([stage, kept]) => {
      const share = (what: keyof typeof kept) =>
        `${formatCount(kept[what])} (${formatShare(kept[what] / whole[what])})`;
      return {
        '': stage,
        'Concepts with a pair': share('concepts'),
        Pairs: share('pairs'),
        'Co-occurrences': share('total'),
      };
    }),
  );
  const sources: Sources = {
    records,
    'all-counts': { use: 'graph', path: all },
    'close-pairs-dropped': { use: 'graph', path: unbounded },
    released: { use: 'graph', path: released },
  };
  await score(bench, `${name}: quality`, sources, evaluators);
}

/** The release as it would be if a pair within 10 of one of its concepts were dropped, and not given as a bound. */
async function withoutBounds(tables: Tables, all: string, released: string): Promise<string> {
  const folder = `${released}-unbounded`;
  await cp(released, folder, { recursive: true });
  const [pairs, concepts] = await Promise.all(
    ['pairs.tsv', 'concepts.tsv'].map(async (name) => (await tables.open(join(all, name))).relation()),
  );
  const kept = await tables.query<Record<string, string>>(`
    SELECT a, b, pairs.patients, pairs.bins FROM (SELECT *, unnest([a, b]) AS side FROM ${pairs}) AS pairs
    JOIN (FROM ${concepts}) AS own ON own.concept = side
    GROUP BY ALL HAVING pairs.patients::INT >= 11 AND bool_and(own.patients::INT - pairs.patients::INT NOT BETWEEN 1 AND 10)
    ORDER BY a, b`);
  const columns = ['a', 'b', 'patients', 'bins'];
  await writeDelimited(
    join(folder, 'pairs.tsv'),
    columns,
    kept.map((row) => columns.map((name) => row[name])),
  );
  await writeFile(
    join(folder, 'counts.json'),
    JSON.stringify({ ...(await readManifest(released)), pairs: kept.length }),
  );
  return folder;
}

async function coverage(tables: Tables, folder: string, floor: number) {
  const pairs = await (await tables.open(join(folder, 'pairs.tsv'))).relation();
  const [totals] = await tables.query<{ concepts: number; pairs: number; total: number }>(`
    SELECT count(DISTINCT concept) AS concepts, count(*) // 2 AS pairs, sum(bins::BIGINT) // 2 AS total
    FROM (SELECT unnest([a, b]) AS concept, bins FROM ${pairs} WHERE patients::BIGINT >= ${floor})`);
  return totals;
}

/** Trains the default trainer on each source. All are scored on the concepts that they share. */
async function score(bench: Bench, title: string, sources: Sources, evaluators: Evaluators) {
  const embeddings = Object.fromEntries(Object.keys(sources).map((source) => [source, { source }]));
  const run = await runExperiment({ sources, embeddings, evaluators }, { threads: bench.threads });
  bench.table(
    title,
    Object.keys(sources).map((name) => {
      const scores = run.scores
        .filter(({ subject }) => subject === name)
        .map(({ evaluator, value, interval, n }) => {
          const figure = `${value.toFixed(3)} (${interval!.map((end) => end.toFixed(3)).join('–')})`;
          return [`${evaluator}, ${formatCount(n)} queries`, figure] as const;
        });
      return { '': name, Concepts: run.sources[name].concepts, ...Object.fromEntries(scores) };
    }),
  );
}
