import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readFolds, type Fold, type NormaliserEntry } from '@medvec/coding';
import { sumOf, type Measurement, type NormaliserModel } from '@medvec/core';
import plugins from '@medvec/eval-phrases';
import { createTables } from '@medvec/tables';
import { startPlugin } from 'medvec/testing';
import { runEntrant } from '../harness/entrant.js';
import { peer, type Bench } from '../harness/index.js';
import { labelledSets } from './phrases/sets.js';

const quiet = { info() {}, warn() {}, detail() {} };

/** The accuracy of scikit-learn's character SVM, on the same folds and by the same evaluator as medvec's models. */
export default async function (bench: Bench) {
  const tables = createTables({ scratch: bench.folder, threads: 1 });
  const accuracy = await startPlugin<'evaluator'>(
    plugins.find(({ name }) => name === 'accuracy') as never,
    {},
  );
  try {
    for (const [title, set] of Object.entries(labelledSets(bench))) {
      if (!bench.wants(title)) continue;
      const scores: Measurement[] = [];
      for (const fold of await readFolds(set as NormaliserEntry, tables, quiet)) {
        const { examples: train, terminology } = fold.data;
        const trial = { model: await answersOf(fold, bench), train, terminology, test: fold.test };
        scores.push(...(await accuracy.product.evaluate(trial as never)));
      }
      const means = ['all', 'by-row', 'unseen'].map((metric) => {
        const values = scores.filter((score) => score.metric === metric).map(({ value }) => value);
        return [metric, (sumOf(values) / values.length).toFixed(4)] as const;
      });
      bench.table(title, [{ Model: 'Character SVM', ...Object.fromEntries(means) }]);
    }
  } finally {
    await Promise.all([tables.close(), accuracy.close()]);
  }
}

/** The SVM learns from the examples, and from the names of their concepts. */
async function answersOf({ data, test }: Fold, bench: Bench): Promise<Pick<NormaliserModel, 'rank'>> {
  const trained = new Set(data.examples.map(({ concept }) => concept));
  const names = data.terminology.filter(({ concept }) => trained.has(concept));
  const rows = [
    ...data.examples.map(({ phrase, concept }) => [phrase, concept]),
    ...new Map(names.map(({ name, concept }) => [`${concept} ${name}`, [name, concept]])).values(),
  ];
  const out = join(bench.folder, 'answers.json');
  const input = { rows, phrases: test.map(({ phrase }) => phrase), out };
  await runEntrant(peer('The SVM', 'character_svm.answer', input), bench.folder, bench.threads);
  const concepts = JSON.parse(await readFile(out, 'utf8')) as string[];
  return {
    rank: () => Promise.resolve(concepts.map((concept) => [{ concept, name: concept, probability: 1 }])),
  };
}
