import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  remember,
  type Measurement,
  type NormaliserEvaluator,
  type NormaliserModel,
  type NormaliserRecord,
  type NormaliserTrial,
  type StageRecord,
} from '@medvec/core';
import { confusionsOf, loadModel, readFolds, saveModel, withThreshold, type Fold } from '@medvec/normaliser';
import type { Fingerprints } from '../fingerprints.js';
import type { WriteFiles } from '../folder/run-folder.js';
import { hashValue } from '../hashing.js';
import { checkMeasurements, compare, estimate, type Estimate } from '../statistics/estimates.js';
import type { Evaluation } from './evaluators.js';
import { secondsSince, type Stages } from './stages.js';

export interface FittedNormaliser {
  /** With folds, the first fold's. */
  model: NormaliserModel;
  record: NormaliserRecord;
  /** By evaluator. Empty without a test set. */
  trials: Record<string, Trial>;
}

interface Trial extends StageRecord {
  estimates: Estimate[];
}

/** Scores are kept with the normaliser, since only the first fold's model is. */
type NormaliserResult = Omit<NormaliserRecord, keyof StageRecord> & Pick<FittedNormaliser, 'trials'>;

export class Normalisers {
  private readonly read = new Map<string, Promise<Fold[]>>();

  constructor(
    private readonly stages: Stages,
    private readonly fingerprints: Fingerprints,
  ) {}

  /** Reads a normaliser's files, once. */
  folds(name: string): Promise<Fold[]> {
    const { host, experiment } = this.stages;
    return remember(this.read, name, () =>
      this.stages.attempt(['normalisers', name], () =>
        readFolds(experiment.config.normalisers[name], host.tables, host.log(`normalisers.${name}`)),
      ),
    );
  }

  /** The stage: fits a normaliser on each fold, and scores it on each test set. */
  async fit(name: string, evaluators: Map<string, NormaliserEvaluator>): Promise<FittedNormaliser> {
    const id = ['normalisers', name] as const;
    const { host, experiment } = this.stages;
    const entry = experiment.config.normalisers[name];
    const fingerprint = await this.fingerprints.of(id, experiment.config.seed);
    const wanted = new Map<string, string>();
    for (const evaluator of entry.test ? evaluators.keys() : []) {
      wanted.set(evaluator, await this.fingerprints.of(['evaluators', evaluator], fingerprint));
    }

    const earlier = await this.stages.recall<NormaliserResult>(id, fingerprint);
    const folder = (root: string) => join(root, 'normalisers', name);
    const saved =
      earlier &&
      (await this.stages.attempt(id, () =>
        loadModel(folder(earlier.root), host.plugins(this.stages.scope(id))),
      ));
    const trials: Record<string, Trial> = {};
    for (const [evaluator, trial] of Object.entries(earlier?.result.trials ?? {})) {
      if (wanted.get(evaluator) === trial.fingerprint) trials[evaluator] = { ...trial, reused: true };
    }
    const missing = [...wanted].filter(([evaluator]) => !Object.hasOwn(trials, evaluator));
    if (saved && missing.length === 0) return finish(saved, { ...earlier.result, trials }, earlier.record);

    const { model, result, record } = await this.stages.perform(id, fingerprint, async (scope) => {
      const folds = await this.folds(name);
      const tested: NormaliserTrial[] = [];
      for (const [index, fold] of folds.entries()) {
        if (folds.length > 1) host.progress(scope.stage)('folds', index, folds.length);
        const model = (index === 0 && saved) || (await this.fitFold(name, fold));
        tested.push({ model, train: fold.data.examples, test: fold.test });
      }
      for (const [evaluator, fingerprint] of missing) {
        trials[evaluator] = await this.try(evaluator, evaluators.get(evaluator)!, tested, fingerprint);
      }
      const [{ model }] = tested;
      const write: WriteFiles = async (root) => {
        await mkdir(folder(root), { recursive: true });
        await saveModel(folder(root), model, entry);
      };
      const { calibrated, holdsPhrases } = model;
      return {
        model,
        write,
        result: { calibrated, holdsPhrases, confusions: await confusionsOf(tested), trials },
      };
    });
    return finish(model, result, record);
  }

  private fitFold(name: string, fold: Fold): Promise<NormaliserModel> {
    const id = ['normalisers', name] as const;
    const entry = this.stages.experiment.config.normalisers[name];
    return this.stages.attempt([...id, 'model'], async () => {
      const normaliser = this.stages.host.create('normaliser', entry.model, this.stages.scope(id));
      return withThreshold(await normaliser.fit(fold.data), entry.threshold);
    });
  }

  private try(
    name: string,
    evaluator: NormaliserEvaluator,
    tested: NormaliserTrial[],
    fingerprint: string,
  ): Promise<Trial> {
    const id = ['evaluators', name] as const;
    return this.stages.attempt(id, async () => {
      const start = performance.now();
      const folds: Measurement[][] = [];
      for (const trial of tested) folds.push(checkMeasurements(await evaluator.evaluate(trial)));
      const testSets = hashValue(tested.map(({ test }) => test));
      const estimates = estimate(folds, this.stages.host.random(this.stages.scope(id)), testSets);
      return { estimates, fingerprint, seconds: secondsSince(start), reused: false };
    });
  }
}

function finish(
  model: NormaliserModel,
  { trials, ...result }: NormaliserResult,
  record: StageRecord,
): FittedNormaliser {
  return { model, trials, record: { ...result, ...record } };
}

/** One evaluator's scores of all the normalisers that have a test set. */
export function compareNormalisers(
  evaluator: string,
  normalisers: Map<string, FittedNormaliser>,
): Evaluation {
  const subjects = [...normalisers.keys()].filter((name) =>
    Object.hasOwn(normalisers.get(name)!.trials, evaluator),
  );
  const trials = subjects.map((name) => normalisers.get(name)!.trials[evaluator]);
  return {
    ...compare(evaluator, new Map(subjects.map((name, index) => [name, trials[index].estimates]))),
    record: {
      subjects,
      skipped: [...normalisers.keys()].filter((name) => !subjects.includes(name)),
      fingerprint: hashValue(trials.map((trial) => trial.fingerprint)),
      seconds: trials.reduce((sum, trial) => sum + trial.seconds, 0),
      reused: trials.every((trial) => trial.reused),
    },
  };
}
