// Scores on held-out patients: on NHDS and MEPS, and their cost beside training's on a million simulated ones.

import { join } from 'node:path';
import { formatCount } from '@medvec/core';
import { runExperiment, shareCounts, type RunEvent, type Score } from 'medvec';
import { simulated } from '../data-sets.js';
import { ours, type Bench } from '../harness/index.js';
import { heldOutDischarges } from '../held-out-discharges.js';
import { simulatedClaims } from '../simulated-claims.js';
import { nhdsFile } from './uses/nhds.js';

export default async function (bench: Bench) {
  const parts = {
    'Masked concepts and membership on NHDS': maskAndAudit,
    'Masked concepts on MEPS': maskOnMeps,
  };
  for (const [title, part] of Object.entries(parts)) {
    if (!bench.wants(title)) continue;
    bench.table(
      title,
      (await part(bench)).map(({ evaluator, subject, metric, value, interval, baselines }) => ({
        '': `${evaluator}, ${subject}, ${metric}`,
        Score: `${value.toFixed(4)} (${interval!.map((end) => end.toFixed(3)).join(' to ')})`,
        ...Object.fromEntries(Object.entries(baselines).map(([name, own]) => [name, own.toFixed(4)])),
      })),
    );
  }
  if (!bench.wants('Simulated')) return;
  const { folder, patients } = await simulatedClaims(1_000_000, 5200);
  const entrant = ours(`${formatCount(patients)} patients`, import.meta.url, timeStages, {
    folder,
    threads: bench.threads,
  });
  await bench.compare('Simulated claims: three evaluators beside the training', [entrant], { rounds: 1 });
}

async function maskAndAudit(bench: Bench): Promise<Score[]> {
  const { folder, threads } = bench;
  const { source, fifths } = await heldOutDischarges(nhdsFile(bench), folder);
  const released = join(folder, 'released');
  await shareCounts({ sources: { source } }, { out: released, threads });
  const floor = (minPairPatients: number) => ({
    source: 'stays',
    trainer: { use: 'affinity' as const, minPairPatients },
  });
  const own = await runExperiment(
    {
      sources: { stays: source, released: { use: 'graph', path: released } },
      embeddings: {
        'floor-1': floor(1),
        default: { source: 'stays' },
        'floor-3': floor(3),
        released: { source: 'released' },
      },
      evaluators: {
        masked: { use: 'masked-concept', source: 'stays', embeddings: ['floor-1', 'default', 'floor-3'] },
        'masked-released': { use: 'masked-concept', source: 'stays', embeddings: ['released'] },
        audit: { use: 'membership', source: 'stays', embeddings: ['floor-1', 'default', 'floor-3'] },
        'audit-released': { use: 'membership', source: 'stays', embeddings: ['released'] },
      },
    },
    { threads },
  );

  // Vectors from three fifths of the discharges, tried on the other two.
  const suspects = await fifths(0, 1);
  const tables = source.tables.map((table) => ({ ...table, join: { ...suspects, on: { id: 'patient' } } }));
  const others = await runExperiment(
    {
      sources: { stays: { ...source, holdOut: suspects }, suspects: { ...source, tables } },
      embeddings: { 'other-patients': floor(1) },
      evaluators: { audit: { use: 'membership', source: 'suspects' } },
    },
    { threads },
  );
  return [...own.scores, ...others.scores];
}

/** Across the change of revision, half of the commonest codes cannot be right, which flatters all but `popularity`. */
async function maskOnMeps(bench: Bench): Promise<Score[]> {
  const [icd9, icd10] = [
    [2010, 2011, 2012, 2015],
    [2016, 2017],
  ];
  const parts = { 'all-years': [...icd9, ...icd10], 'icd-9': icd9, 'icd-10': icd10 };
  const codes = [{ system: { column: 'system' }, columns: 'code' }];
  const scores = [];
  for (const [name, years] of Object.entries(parts)) {
    const path = years.map((year) => bench.data('events', 'meps', `visits-${year}.csv.gz`));
    const config = {
      sources: {
        visits: {
          use: 'claims' as const,
          holdOut: 0.2,
          tables: [{ path, patient: 'person', date: 'date', codes }],
        },
      },
      embeddings: { default: { source: 'visits' } },
      evaluators: { [name]: { use: 'masked-concept' as const, source: 'visits' } },
    };
    scores.push(...(await runExperiment(config, { threads: bench.threads })).scores);
  }
  return scores;
}

/** Evaluators read their patients before training starts, so all that follows the source but training is theirs. */
export async function timeStages({ folder, threads }: { folder: string; threads: number }) {
  const now = () => [performance.now() / 1e3, (process.cpuUsage().user + process.cpuUsage().system) / 1e6];
  const times = new Map<string, number[]>();
  const onProgress = (event: RunEvent) =>
    event.type === 'stage' && times.set(`${event.stage} ${event.state}`, now());
  const outcomes = { codes: 'ICD9CM:428', within: '1 year', indexDate: '2014-01-01' };
  const { scores } = await runExperiment(
    {
      sources: { claims: { ...simulated(folder).source, holdOut: 0.2 } },
      embeddings: { default: { source: 'claims' } },
      evaluators: {
        masked: { use: 'masked-concept', source: 'claims' },
        prediction: { use: 'prediction', source: 'claims', outcomes },
        membership: { use: 'membership', source: 'claims' },
      },
    },
    { threads, onProgress },
  );
  times.set('end', now());
  const figures = ['seconds', 'CPU seconds'].flatMap((unit, at) => {
    const between = (from: string, to: string) => times.get(to)![at] - times.get(from)![at];
    const of = (stage: string) => between(`${stage} started`, `${stage} finished`);
    const training = of('embeddings.default');
    return [
      [`Training, ${unit}`, training],
      [`Evaluators, ${unit}`, between('sources.claims finished', 'end') - training],
      ...['masked', 'prediction', 'membership'].map((name) => [
        `Of which ${name}, ${unit}`,
        of(`evaluators.${name}`),
      ]),
    ] as [string, number][];
  });
  const leading = scores.filter(({ metric }) => /^(top-10|next-top-10|auc|gain)$/.test(metric));
  return Object.fromEntries([
    ...figures,
    ...leading.map(({ evaluator, metric, value }) => [`${evaluator} ${metric}`, value] as const),
  ]);
}
