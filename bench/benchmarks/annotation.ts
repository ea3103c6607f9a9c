import { join } from 'node:path';
import { readPubTator } from '@medvec/tables';
import { annotate, loadNormaliser, runExperiment } from 'medvec';
import { ours, timed, type Bench } from '../harness/index.js';
import { scoreCases } from './annotation/cases.js';
import { scoreExaminations } from './annotation/examinations.js';
import { scoreContext } from './annotation/negex.js';

/** How well and how fast `annotate` finds concepts in abstracts and examinations, and tells the context of a mention. */
export default async function (bench: Bench) {
  if (bench.wants('Context')) {
    const path = bench.data('texts', 'negex', 'annotations-even-lines.tsv');
    const scores = await scoreContext(path, bench.folder);
    bench.table(
      'Context on the NegEx sentences',
      scores.map(({ half, flag, f1, labelled }) => ({ Half: half, Flag: flag, F1: f1, Labelled: labelled })),
    );
  }
  const hpo = { path: bench.data('ontologies', 'obo', 'hp-2025-01-16.obo.gz'), branch: 'HP:0000118' };
  if (bench.wants('Cases')) {
    const { normalisers } = await runExperiment({ normalisers: { hpo: { terminology: hpo } } });
    bench.table('Cases of context, model-labelled', await scoreCases(normalisers.hpo));
  }
  if (bench.wants('Examinations')) {
    const path = bench.data('texts', 'examinations', 'train.tsv');
    bench.table('Examinations, the held-out fifth', await scoreExaminations(path, hpo, bench.folder));
  }
  if (!bench.wants('NCBI')) return;

  const file = (name: string) => ({ path: bench.data('texts', 'ncbi-disease', name) });
  const names = { terminology: file('medic-2012.tsv.gz'), test: file('NCBItestset_corpus.txt') };
  const train = file('NCBItrainset_corpus.txt');
  const normalisers = { names, trained: { ...names, train, validation: file('NCBIdevelopset_corpus.txt') } };
  const out = join(bench.folder, 'run');
  const evaluators = { mentions: { use: 'mentions' as const } };
  const { scores } = await runExperiment({ normalisers, evaluators }, { out, threads: bench.threads });
  bench.table(
    'NCBI disease, test set',
    scores
      .filter(({ evaluator }) => evaluator === 'mentions')
      .map(({ subject, metric, value, interval }) => ({
        Model: subject,
        Metric: metric,
        Value: value,
        '95% interval': interval!.map((end) => end.toFixed(3)).join('–'),
      })),
  );
  await bench.compare(
    'Annotating the NCBI abstracts against MEDIC',
    Object.keys(normalisers).map((name) =>
      ours(`medvec, ${name}`, import.meta.url, annotateAbstracts, {
        folder: join(out, 'normalisers', name),
        paths: [train.path, normalisers.trained.validation.path, names.test.path],
      }),
    ),
  );
}

/** Ten passes, a call each. The model's index is built before the clock starts. */
export async function annotateAbstracts({ folder, paths }: { folder: string; paths: string[] }) {
  const texts: string[] = [];
  for (const path of paths) for await (const { text } of readPubTator(path)) texts.push(text);
  const model = await loadNormaliser(folder);
  await annotate(model, texts.slice(0, 1));
  const passes = 10;
  const { seconds, cpuSeconds } = await timed(async () => {
    for (let pass = 0; pass < passes; pass++) await annotate(model, texts);
  });
  return { seconds, cpuSeconds, 'Abstracts a second': (passes * texts.length) / seconds };
}
