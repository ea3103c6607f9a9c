import { definePlugin, inject, injectable, tokens } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services } from '@medvec/sdk';
import { once } from '@medvec/sdk/unstable';
import { openSource } from '../sides.js';
import { readCohort } from './cohort.js';
import { covariateFeatures } from './covariate-features.js';
import { readCovariates } from './covariates.js';
import { groupFeatures, readGroupers } from './group-features.js';
import { Scoring } from './measurements.js';
import { checkOptions, PredictionOptions } from './options.js';
import { withPooledFeatures } from './pooled-features.js';
import { LoneFeatures } from './too-good.js';
import { Trial, type Fitted } from './trial.js';

@injectable()
class Prediction implements EmbeddingEvaluator {
  constructor(
    @inject(tokens.options) readonly options: PredictionOptions,
    @inject(tokens.sources) readonly sources: Services['sources'],
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  /** All that can be wrong with the user's files comes to light here, before any training. */
  private readonly prepared = once(async () => {
    const { options, log } = this;
    const source = await openSource(this, options.source);
    const grouper = options.groups && (await readGroupers(options, this));
    const cohort = await readCohort(options, source, this);
    const covariates = await readCovariates(options, cohort, source, log);
    const lone = new LoneFeatures(cohort, covariates, source.minPatients);
    lone.warn(log);
    const shared = covariates.length > 0 ? covariateFeatures(covariates, cohort.training) : undefined;
    const groups = grouper ? groupFeatures(cohort, grouper, log) : undefined;
    return { source, cohort, groups, lone, trial: new Trial(cohort, shared, options.sizes, this) };
  });

  private readonly scoring = once(async () => {
    const { cohort, groups, trial } = await this.prepared();
    const baselines: Record<string, Fitted> = { 'one-hot': await trial.fit('codes', [cohort.codes]) };
    const covariates = await trial.covariatesAlone();
    if (covariates) baselines.covariates = covariates;
    if (groups) baselines.groups = await trial.fit('groups', [groups]);
    return new Scoring(cohort, trial, baselines);
  });

  async concepts(): Promise<Set<string>> {
    return new Set((await (await this.prepared()).source.vocabulary()).keys);
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    this.signal.throwIfAborted();
    const { cohort, trial, lone } = await this.prepared();
    const [vectors, both] = await withPooledFeatures(cohort, embedding, this, async (pooled) => [
      await trial.fit('vectors', [pooled]),
      await trial.fit('vectors and codes', [pooled, cohort.codes]),
    ]);
    const measurements = await (await this.scoring()).ofVectors(vectors, both);
    const aucs = measurements.filter(({ metric, tooSmall }) => /^auc(-both)?$/.test(metric) && !tooSmall);
    lone.warnOfModel(this.log, Math.max(...aucs.map(({ value }) => value)));
    return measurements;
  }

  async baselines(): Promise<Record<string, Measurement[]>> {
    // Random vectors are a blurred copy of the one-hot codes.
    return { ...(await this.scoring()).ofBaselines(), random: [] };
  }
}

export const prediction = definePlugin({
  kind: 'evaluator',
  name: 'prediction',
  description:
    "Whether pooled vectors predict held-out patients' outcomes better than codes, groups and covariates do.",
  options: PredictionOptions,
  check: checkOptions,
  create: (_, container) => container.resolve(Prediction),
});
