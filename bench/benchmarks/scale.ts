// From a CSV of simulated claims to a whole run folder with the default trainer, at two sizes ten times apart.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount } from '@medvec/core';
import { simulateClaims } from '@medvec/simulator';
import { runExperiment } from 'medvec';
import { patientsAtSize, simulated } from '../data-sets.js';
import { ours, type Bench } from '../harness/index.js';

export default async function (bench: Bench) {
  const entrants = [];
  for (const patients of [100_000, 1_000_000].map(patientsAtSize)) {
    const folder = join(bench.folder, String(patients));
    const { rows } = await simulateClaims(folder, { patients, diseases: 5200 });
    const name = `${formatCount(patients)} patients, ${formatCount(rows)} rows`;
    entrants.push(ours(name, import.meta.url, run, { folder, threads: bench.threads }));
  }
  await bench.compare('Simulated claims, from CSV to scores and a report', entrants, { rounds: 1 });
}

export async function run({ folder, threads }: { folder: string; threads: number }) {
  const { source, evaluators } = simulated(folder);
  const out = join(folder, 'run');
  const { sources, embeddings, scores } = await runExperiment(
    { sources: { claims: source }, embeddings: { default: { source: 'claims' } }, evaluators },
    { threads, out },
  );
  // Or the next round would reuse its results.
  await rm(out, { recursive: true });
  return {
    Concepts: sources.claims.concepts,
    'Seconds of training': embeddings.default.seconds,
    ...Object.fromEntries(scores.map(({ evaluator, value }) => [evaluator, value])),
  };
}
