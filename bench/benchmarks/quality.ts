// The scores of the counting trainers, on the half of the queries that chose their settings and on the other.

import { simulateClaims } from '@medvec/simulator';
import { runExperiment } from 'medvec';
import { laterNamcs, meps, namcs, nhds, simulated, type DataSet } from '../data-sets.js';
import { gensimVectors } from '../gensim-vectors.js';
import type { Bench } from '../harness/index.js';
import { scoresByHalf } from '../quality-scores.js';

const trainers = {
  affinity: { use: 'affinity' },
  'counts-only': { use: 'affinity', passes: 0 },
  informed: { use: 'informed' },
  svd: { use: 'svd' },
  // The best settings found for a plain SVD. Like gensim it learns from pairs that one patient has.
  'svd-tuned-no-floor': { use: 'svd', dimensions: 100, smoothing: 0.75, minPairPatients: 1 },
} as const;

export default async function (bench: Bench) {
  const data = bench.data.bind(bench);
  const { folder } = bench;
  await simulateClaims(folder, { patients: 4000, diseases: 800 });
  const sets = {
    NHDS: nhds(data),
    'NAMCS 2006–2010': namcs(data),
    'NAMCS 2016–2018': await laterNamcs(data, folder),
    MEPS: await meps(data, folder),
    Simulated: simulated(folder),
  };
  for (const [name, set] of Object.entries(sets)) {
    await compareTrainers(bench, `${name} at default settings`, set);
    await compareTrainers(bench, `${name} at minPatients 5`, set, 5);
  }

  const years = [namcs(data, [2006, 2008, 2010]), namcs(data, [2007, 2009])];
  await combine(bench, 'Two sources: the even and odd years of NAMCS', years);
  const intervals = [simulated(folder, '7 days'), simulated(folder, 'all')];
  const spans = [await meps(data, folder), await meps(data, folder, 'all')];
  await combine(bench, 'Two sources: MEPS by month and by patient', spans);
  await combine(bench, 'Two sources: simulated claims by week and by patient', intervals);
}

async function compareTrainers(bench: Bench, title: string, set: DataSet, minPatients = 11) {
  if (!bench.wants(title)) return;
  const source = { ...set.source, minPatients };
  const entries = Object.entries(trainers).map(
    ([name, trainer]) => [name, { source: 'all', trainer }] as const,
  );
  const { embeddings, scores } = await runExperiment(
    {
      labels: set.labels,
      sources: { all: source },
      embeddings: Object.fromEntries(entries),
      evaluators: { decoys: { use: 'decoys' } },
    },
    { threads: bench.threads },
  );
  const subjects = { ...embeddings, gensim: await gensimVectors(bench, source) };
  const rows = await scoresByHalf(subjects, set, bench.data.bind(bench));
  for (const { subject, metric, value } of scores)
    if (subject in rows) rows[subject][`decoys ${metric}`] = value.toFixed(3);
  bench.table(
    `${title}: all (tuning half / held-out half)`,
    Object.entries(rows).map(([trainer, row]) => ({ trainer, ...row })),
  );
}

async function combine(bench: Bench, title: string, [a, b]: DataSet[]) {
  if (!bench.wants(title)) return;
  const { scores } = await runExperiment(
    {
      sources: { a: a.source, b: b.source },
      embeddings: {
        first: { source: 'a' },
        second: { source: 'b' },
        both: { source: ['a', 'b'] },
        'both-10-to-1': { source: ['a', 'b'], weights: [10, 1] },
      },
      evaluators: a.evaluators,
    },
    { threads: bench.threads },
  );
  bench.table(
    title,
    scores.map(({ evaluator, subject, value, n }) => ({
      measure: evaluator,
      source: subject,
      value,
      queries: n,
    })),
  );
}
