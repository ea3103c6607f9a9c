// From a dated CSV of simulated claims to a file of vectors, beside pandas with gensim.

import { join } from 'node:path';
import { formatCount } from '@medvec/core';
import { exportEmbedding, runExperiment, type ExperimentConfig } from 'medvec';
import { simulated } from '../data-sets.js';
import { ours, peer, type Bench } from '../harness/index.js';
import { simulatedClaims } from '../simulated-claims.js';

type Trainer = Extract<NonNullable<ExperimentConfig['embeddings']>[string], { source: unknown }>['trainer'];

/** One epoch, which is enough for so many rows, and leaves reading a fair share of the time. */
const settings = { dimensions: 100, negatives: 5, window: 20, epochs: 1, subsample: 0.001 };

export default async function (bench: Bench) {
  const { threads } = bench;
  const { folder, rows } = await simulatedClaims(190_000, 2500);
  const tenth = await simulatedClaims(19_000, 2500);
  const { source, evaluators } = simulated(folder);
  const vectors = (name: string) => join(bench.folder, `${name}.txt`);
  const medvec = (name: string, trainer: Trainer, claims = folder) =>
    ours(name, import.meta.url, train, { folder: claims, threads, trainer, out: vectors(name) });
  const theirs = 'pandas with gensim';
  const input = {
    path: source.tables[0].path,
    out: vectors(theirs),
    threads,
    min_patients: source.minPatients,
  };

  await bench.compare(
    `${formatCount(rows)} simulated rows, by month`,
    [
      medvec('medvec, default trainer', { use: 'affinity' }),
      medvec('The same on a tenth of the rows', { use: 'affinity' }, tenth.folder),
      medvec('medvec, skipgram', { use: 'skipgram', ...settings }),
      peer(theirs, 'csv_to_vectors.train', { ...input, ...settings }),
    ],
    {
      rounds: 1,
      async quality({ name }) {
        const { scores } = await runExperiment(
          { embeddings: { all: { file: vectors(name) } }, evaluators },
          { threads },
        );
        return Object.fromEntries(scores.map(({ evaluator, value }) => [evaluator, value]));
      },
    },
  );
}

export async function train({
  folder,
  threads,
  trainer,
  out,
}: {
  folder: string;
  threads: number;
  trainer: Trainer;
  out: string;
}) {
  const { embeddings, sources } = await runExperiment(
    { sources: { claims: simulated(folder).source }, embeddings: { all: { source: 'claims', trainer } } },
    { threads },
  );
  await exportEmbedding(embeddings.all, out);
  return { Mentions: sources.claims.mentions!, 'Seconds of training': embeddings.all.seconds };
}
