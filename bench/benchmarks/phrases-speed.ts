import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { Random, type Example, type NormaliserData, type NormaliserModel } from '@medvec/core';
import normalisers from '@medvec/normaliser';
import { startPlugin } from 'medvec/testing';
import { ours, peer, timed, type Bench } from '../harness/index.js';
import { writeWordVectors } from './phrases/vector-files.js';

const [ngrams, logistic] = normalisers;

/** The time and memory that normalisers take. */
export default async function (bench: Bench) {
  const stem = bench.data('phrases', 'askapatient', 'AskAPatient.fold-0');
  await bench.compare(
    'Fitting the first fold of AskAPatient',
    [
      ours('medvec ngrams', import.meta.url, fitFold, { stem }),
      peer('scikit-learn character SVM', 'character_svm.fit', { stem }),
    ],
    { rounds: 1 },
  );

  const title = 'Fitting on a file of 3 million simulated word vectors of 100 dimensions';
  if (!bench.wants(title)) return;
  const vectors = join(bench.folder, 'words.bin');
  const random = new Random('vectors');
  const pool = Array.from({ length: 1009 }, () =>
    Float32Array.from({ length: 100 }, () => random.float() - 0.5),
  );
  await writeWordVectors(vectors, 3_000_000, 100, (row) => [`word${row}`, pool[row % pool.length]]);
  await bench.compare(title, [ours('medvec logistic', import.meta.url, fitOnVectors, { vectors })], {
    rounds: 1,
  });
}

export async function fitFold({ stem }: { stem: string }) {
  const [examples, validation, test] = await Promise.all(
    ['train', 'validation', 'test'].map((part) => readRows(stem, part)),
  );
  const { value: model, ...cost } = await fit(ngrams, {}, { examples, validation, terminology: examples });
  const answers = await model.rank(
    test.map(({ phrase }) => phrase),
    1,
  );
  const right = test.filter(({ concept }, row) => answers[row].at(0)?.concept === concept);
  return { ...cost, Accuracy: right.length / test.length, 'Phrases a second': await rateOf(model, examples) };
}

/** The examples' words lie at the end of the file. */
export async function fitOnVectors({ vectors }: { vectors: string }) {
  const examples = Array.from({ length: 200 }, (_, row) => ({
    phrase: `word${2_999_000 + row}`,
    concept: `concept-${row % 10}`,
  }));
  let heap = 0;
  const watch = setInterval(() => (heap = Math.max(heap, getHeapStatistics().used_heap_size)), 50);
  const { seconds, cpuSeconds } = await fit(
    logistic,
    { vectors },
    { examples, validation: examples, terminology: [] },
  );
  clearInterval(watch);
  return { seconds, cpuSeconds, 'Peak heap MB': Math.round(heap / 2 ** 20) };
}

async function fit(plugin: typeof ngrams | typeof logistic, options: object, data: NormaliserData) {
  const started = await startPlugin<'normaliser'>(plugin, options);
  return timed(() => started.product.fit(data)).finally(() => started.close());
}

/** Over distinct phrases, since a model answers a repeated one only once. */
async function rateOf(model: NormaliserModel, examples: Example[]): Promise<number> {
  const phrases = [...new Set(examples.map(({ phrase }) => phrase))];
  return phrases.length / (await timed(() => model.rank(phrases, 5))).seconds;
}

async function readRows(stem: string, part: string) {
  const lines = (await readFile(`${stem}.${part}.txt`, 'latin1')).trim().split(/\r?\n/);
  return lines.map((line) => line.split('\t')).map(([concept, name, phrase]) => ({ concept, name, phrase }));
}
