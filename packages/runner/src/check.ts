import type { DataReport, EvaluatorRecord, Results } from '@medvec/core';
import type { Pipeline } from './pipeline.js';
import { inTurn } from './run.js';

/** What can be known of an experiment without training. */
export interface Checked extends Pick<Results, 'sources' | 'warnings'> {
  data: Record<string, DataReport | undefined>;
  /** `memory` is roughly the most bytes that training will hold, where the trainer can tell. */
  embeddings: Record<string, { concepts: number; memory?: number }>;
  evaluators: Record<string, Pick<EvaluatorRecord, 'subjects' | 'skipped' | 'coverage'>>;
  /** Of the first fold. */
  normalisers: Record<string, { folds: number; examples: number; terms: number; test: number }>;
}

export async function check(pipeline: Pipeline): Promise<Checked> {
  const { experiment, host, sources, embeddings, evaluators, normalisers } = pipeline;
  const { config } = experiment;
  await embeddings.labels();
  const summaries = await inTurn(config.sources, async (name) => (await sources.open(name)).summary());
  const keys = await inTurn(config.embeddings, (name) => embeddings.expectedKeys(name));
  const ofEmbeddings = Object.fromEntries(await evaluators.of('embedding'));

  return {
    sources: summaries,
    data: await inTurn(config.sources, async (name) => (await sources.open(name)).report()),
    embeddings: await inTurn(config.embeddings, async (name) => {
      const entry = config.embeddings[name];
      const memory =
        'source' in entry
          ? await embeddings.withTrainer(name, entry, (trainer, inputs) => trainer.memory?.(inputs))
          : undefined;
      return { concepts: keys[name].length, memory };
    }),
    evaluators: await inTurn(ofEmbeddings, async (name) => {
      const { subjects, skipped, coverage } = await evaluators.share(name, ofEmbeddings[name], (subject) =>
        Promise.resolve(keys[subject]),
      );
      return { subjects, skipped, coverage };
    }),
    normalisers: await inTurn(config.normalisers, async (name) => {
      const folds = await normalisers.folds(name);
      const [{ data, test }] = folds;
      return {
        folds: folds.length,
        examples: data.examples.length,
        terms: data.terminology.length,
        test: test.length,
      };
    }),
    warnings: host.warnings,
  };
}
