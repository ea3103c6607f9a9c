// From a CSV of simulated claims to a whole run folder with the default trainer, at two sizes ten times apart.
// With --only "Four million", at the size of Choi, Chiu and Sontag (2016), which needs about 30 GB of disk.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount } from '@medvec/core';
import { runExperiment } from 'medvec';
import { simulated } from '../data-sets.js';
import { ours, type Bench } from '../harness/index.js';
import { simulatedClaims } from '../simulated-claims.js';

export default async function (bench: Bench) {
  const [usual, large] = [
    'Simulated claims, from CSV to scores and a report',
    'Four million simulated patients',
  ];
  if (bench.wants(usual)) await compareSizes(bench, usual, [100_000, 1_000_000]);
  if (bench.asksFor(large)) await compareSizes(bench, large, [4_000_000]);
}

async function compareSizes(bench: Bench, title: string, sizes: number[]) {
  const entrants = [];
  for (const size of sizes) {
    const { folder, patients, rows } = await simulatedClaims(size, 5200);
    const name = `${formatCount(patients)} patients, ${formatCount(rows)} rows`;
    entrants.push(
      ours(name, import.meta.url, run, { folder, out: join(bench.folder, 'run'), threads: bench.threads }),
    );
  }
  await bench.compare(title, entrants, { rounds: 1 });
}

export async function run({ folder, out, threads }: { folder: string; out: string; threads: number }) {
  const { source, evaluators } = simulated(folder);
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
