// The scores of the counting trainers, on the half of the queries that chose their settings and on the other.

import type { EmbeddingEvaluator } from '@medvec/core';
import evaluatorPlugins from '@medvec/eval-ontology';
import { simulateClaims } from '@medvec/simulator';
import { runExperiment } from 'medvec';
import { startPlugin } from 'medvec/testing';
import { namcs, nhds, simulated, type DataSet } from '../data-sets.js';
import { halves, meansByHalf } from '../halves.js';
import type { Bench } from '../harness/index.js';

const trainers = {
  default: { use: 'affinity' },
  'counts-only': { use: 'affinity', passes: 0 },
  informed: { use: 'informed' },
  'svd-shift-1': { use: 'svd', dimensions: 300, shift: 1 },
  'svd-shift-10': { use: 'svd', dimensions: 300, shift: 10 },
} as const;

export default async function (bench: Bench) {
  const data = bench.data.bind(bench);
  const { folder } = bench;
  await simulateClaims(folder, { patients: 4000, diseases: 800 });
  const sets = { NHDS: nhds(data), NAMCS: namcs(data), Simulated: simulated(folder) };
  for (const [title, set] of Object.entries(sets))
    if (bench.wants(title)) await compareTrainers(bench, title, set);

  const years = [namcs(data, [2006, 2008, 2010]), namcs(data, [2007, 2009])];
  await combine(bench, 'Two sources: the even and odd years of NAMCS', years);
  const intervals = [simulated(folder, '7 days'), simulated(folder, 'all')];
  await combine(bench, 'Two sources: simulated claims by week and by patient', intervals);
}

async function compareTrainers(bench: Bench, title: string, { source, evaluators, labels }: DataSet) {
  const entries = Object.entries(trainers).map(
    ([name, trainer]) => [name, { source: 'all', trainer }] as const,
  );
  const { embeddings } = await runExperiment(
    { labels, sources: { all: source }, embeddings: Object.fromEntries(entries) },
    { threads: bench.threads },
  );
  const nameless = await runExperiment(
    {
      sources: { all: source },
      embeddings: { 'informed-no-names': { source: 'all', trainer: trainers.informed } },
    },
    { threads: bench.threads },
  );
  const rows = [];
  for (const [measure, { use, ...options }] of Object.entries(evaluators)) {
    const started = await startPlugin(
      evaluatorPlugins.find(({ name }) => name === use)!,
      options,
      { threads: bench.threads },
    );
    try {
      const evaluator = started.product as EmbeddingEvaluator;
      const isForTuning = halves(await evaluator.groups?.());
      const measured = { ...(await evaluator.baselines?.(embeddings.default.keys)) };
      for (const [trainer, embedding] of Object.entries({ ...embeddings, ...nameless.embeddings }))
        measured[trainer] = await evaluator.evaluate(embedding);
      for (const [trainer, [{ queries }]] of Object.entries(measured))
        rows.push({ measure, trainer, ...meansByHalf(queries!.ids, queries!.values, isForTuning) });
    } finally {
      await started.close();
    }
  }
  bench.table(title, rows);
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
