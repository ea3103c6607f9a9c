import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { NormaliserRecord, NormaliserTrial, StageRecord } from '@medvec/core';
import {
  bestAnswersOf,
  confusionsOf,
  fitModel,
  loadModel,
  readFolds,
  saveModel,
  thresholdsOf,
  type FittedModel,
  type NormaliserEntry,
} from '@medvec/coding';
import type { Stage, StageType } from '../graph/stage.js';

type NormaliserStage = Stage<NormaliserEntry>;
type Trial = NormaliserTrial & { model: FittedModel };

/** Its product is the first fold's model, which is the only one stored. */
export const normaliserStage: StageType<
  NormaliserEntry,
  FittedModel,
  Omit<NormaliserRecord, keyof StageRecord>
> = {
  section: 'normalisers',
  async make(stage) {
    const trials = await stage.once(trialsOf);
    const [{ model }] = trials;
    const { calibrated, holdsPhrases } = model;
    const answers = await bestAnswersOf(trials);
    const thresholds = thresholdsOf(answers.flat(), stage.options.threshold);
    return {
      product: model,
      result: {
        calibrated,
        holdsPhrases,
        confusions: confusionsOf(answers, await stage.once(foldsOf)),
        thresholds,
      },
      async write(root) {
        await mkdir(join(root, stage.path), { recursive: true });
        await saveModel(join(root, stage.path), model, stage.options);
      },
    };
  },
  async load(stage, root, result) {
    const product = await loadModel(join(root, stage.path), stage.services.plugins);
    savedModels.set(stage, product);
    return { product, result };
  },
};

const savedModels = new WeakMap<NormaliserStage, FittedModel>();

export function foldsOf({ options, services }: NormaliserStage) {
  return readFolds(options, services.tables, services.log);
}

/** Each fold's model, with its examples. */
export async function trialsOf(stage: NormaliserStage): Promise<Trial[]> {
  const { options, scope, graph } = stage;
  const folds = await stage.once(foldsOf);
  const reader = await stage.attempt(() => graph.host.create('reader', options.reader, scope), 'reader');
  const trials: Trial[] = [];
  for (const [index, { data, test, documents }] of folds.entries()) {
    if (folds.length > 1) stage.services.progress('folds', index, folds.length);
    const fit = () => {
      const normaliser = graph.host.create('normaliser', options.model, scope);
      return fitModel(normaliser, reader, data, options.threshold, stage.services);
    };
    const model = (index === 0 && savedModels.get(stage)) || (await stage.attempt(fit, 'model'));
    trials.push({ model, train: data.examples, test, documents, terminology: data.terminology });
  }
  return trials;
}
