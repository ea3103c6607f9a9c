import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { NormaliserRecord, NormaliserTrial, StageRecord } from '@medvec/core';
import {
  bestAnswersOf,
  confusionsOf,
  fitModel,
  loadModel,
  readFolds,
  readOverrides,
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
  shows: (stage) => stage.laterHash(),
  async make(stage) {
    const trials = await stage.once(trialsOf);
    const model = await overridden(stage, trials[0].model);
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
      write: writer(stage, model),
    };
  },
  async load(stage, root, result) {
    const saved = await loadModel(join(root, stage.path), stage.services.plugins);
    // Scores are the model's own, since overrides may hold the answers to test phrases.
    const bare = saved.overrides.size > 0 ? saved.withOverrides(new Map()) : saved;
    savedModels.set(stage, bare);
    const product = await overridden(stage, bare);
    if (isDeepStrictEqual(product.overrides, saved.overrides)) return { product, result };
    return {
      product,
      result: { ...result, holdsPhrases: product.holdsPhrases },
      write: writer(stage, product),
    };
  },
};

async function overridden({ options, services }: NormaliserStage, model: FittedModel): Promise<FittedModel> {
  return options.overrides
    ? model.withOverrides(await readOverrides(options.overrides, model, services))
    : model;
}

function writer({ path, options }: NormaliserStage, model: FittedModel) {
  return async (root: string) => {
    await mkdir(join(root, path), { recursive: true });
    await saveModel(join(root, path), model, options);
  };
}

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
  for (const [index, fold] of folds.entries()) {
    const { data, test, documents } = fold;
    if (folds.length > 1) stage.services.progress('folds', index, folds.length);
    const fit = () => {
      const normaliser = graph.host.create('normaliser', options.model, scope);
      return fitModel(normaliser, reader, fold, options, stage.services);
    };
    const model = (index === 0 && savedModels.get(stage)) || (await stage.attempt(fit, 'model'));
    trials.push({ model, train: data.examples, test, documents, terminology: data.terminology });
  }
  return trials;
}
