import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { Random, type NormaliserData } from '@medvec/core';
import normalisers from '@medvec/normaliser';
import { startPlugin } from 'medvec/testing';
import { ours, timed, type Bench } from '../harness/index.js';

/** How the time to fit `ngrams` grows with the examples and with the terminology. */
export default async function (bench: Bench) {
  const medic = bench.data('texts', 'ncbi-disease', 'medic-2012.tsv.gz');
  await bench.compare(
    "MEDIC's names as examples",
    [4000, 40_000].map((size) => ours(`${size} examples`, import.meta.url, fitExamples, { medic, size })),
    { rounds: 1 },
  );
  await bench.compare(
    'Simulated names, four to a concept, with 4,000 examples',
    [100_000, 1_000_000].map((size) => ours(`${size} names`, import.meta.url, fitNames, { medic, size })),
    { rounds: 1 },
  );
}

export async function fitExamples({ medic, size }: { medic: string; size: number }) {
  const rows = await readMedic(medic);
  return fit({ examples: rows.slice(0, size), validation: [], terminology: [] }, rows.slice(-2000));
}

/** Each name has two to five words, drawn as often as they occur in MEDIC. */
export async function fitNames({ medic, size }: { medic: string; size: number }) {
  const rows = await readMedic(medic);
  const words = rows.flatMap(({ phrase }) => phrase.split(' '));
  const random = new Random('names');
  const terminology = Array.from({ length: size }, (_, row) => ({
    concept: `concept-${row >> 2}`,
    name: Array.from({ length: 2 + (row % 4) }, () => words[random.below(words.length)]).join(' '),
  }));
  return fit({ examples: rows.slice(0, 4000), validation: [], terminology }, rows.slice(-2000));
}

async function fit(data: NormaliserData, asked: { phrase: string }[]) {
  const started = await startPlugin<'normaliser'>(normalisers[0], {});
  const { value: model, ...cost } = await timed(() => started.product.fit(data)).finally(() =>
    started.close(),
  );
  const { cpuSeconds } = await timed(() =>
    model.rank(
      asked.map(({ phrase }) => phrase),
      5,
    ),
  );
  return { ...cost, 'Phrases a CPU second': asked.length / cpuSeconds };
}

export async function readMedic(path: string) {
  const lines = gunzipSync(await readFile(path))
    .toString()
    .trim()
    .split('\n')
    .slice(1);
  return lines.map((line) => line.split('\t')).map(([concept, phrase]) => ({ concept, phrase }));
}
