import { runExperiment, type ExperimentConfig } from 'medvec';
import type { Bench } from '../../harness/index.js';
import type { PhraseSet } from './sets.js';

/** Fits each model on a set, and prints its scores, which are means over the folds. */
export async function scoreModels(
  bench: Bench,
  title: string,
  set: PhraseSet,
  models: Record<string, object>,
) {
  if (!bench.wants(title)) return;
  const names = Object.keys(models);
  const normalisers = Object.fromEntries(
    names.map((name, index) => [`model-${index}`, { ...set, model: models[name] }]),
  );
  const { scores } = await runExperiment(
    { normalisers, evaluators: { accuracy: { use: 'accuracy' } } } as ExperimentConfig,
    { threads: bench.threads },
  );
  const rows = names.map((name, index) => {
    const own = scores.filter(({ subject }) => subject === `model-${index}`);
    const { n, interval } = own.find(({ metric }) => metric === 'all')!;
    const lookup = own.flatMap(({ metric, baselines }): [string, string][] =>
      baselines?.lookup === undefined ? [] : [[`lookup's ${metric}`, baselines.lookup.toFixed(4)]],
    );
    return {
      Model: name,
      ...Object.fromEntries(own.map(({ metric, value }) => [metric, value.toFixed(4)])),
      ...Object.fromEntries(lookup),
      '95% interval of all': interval!.map((end) => end.toFixed(3)).join('–'),
      Phrases: n,
    };
  });
  bench.table(title, rows);
}
