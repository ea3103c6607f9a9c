import {
  checkMeasurements,
  createEmbedding,
  dimensionsOf,
  InputError,
  mapValues,
  remember,
  selectKeys,
} from '@medvec/core';
import type { Embedding, EmbeddingEvaluator, Evaluator, EvaluatorRecord, Measurement } from '@medvec/core';
import type { NormaliserEvaluator, Random, StageRecord } from '@medvec/core';
import type { EmbeddingEntry, EvaluatorEntry } from '../experiment/schema.js';
import type { Stage, StageType } from '../graph/stage.js';
import { hashValue } from '../hashing.js';
import { randomStreams } from '../host.js';
import {
  besideBaselines,
  compare,
  estimate,
  type Comparison,
  type Estimate,
} from '../statistics/estimates.js';
import { recipeOf } from './embedding-recipes.js';
import { embeddingStage } from './embedding.js';
import { normaliserStage, trialsOf } from './normaliser.js';
import { shareVocabulary, type SharedVocabulary } from './shared-vocabulary.js';
import { requireUnseenPatients } from './unseen-patients.js';

export interface Evaluation extends Comparison, Omit<EvaluatorRecord, keyof StageRecord> {
  /** Keys and their groups, for the report's map. */
  groups?: [key: string, group: string][];
  /** Of each normaliser, by a hash of all that they depend on. Scoring one again would mean fitting its folds again. */
  estimates?: Record<string, Estimate[]>;
}

type EvaluatorStage = Stage<EvaluatorEntry>;

export const evaluatorStage: StageType<EvaluatorEntry, undefined, Evaluation> = {
  section: 'evaluators',
  async implied(stage) {
    const { subject } = await stage.once(createEvaluator);
    return subject === 'normaliser'
      ? normalisersOf(stage).filter(({ options }) => options.test)
      : candidatesOf(stage);
  },
  async make(stage) {
    const evaluator = await stage.once(createEvaluator);
    const result =
      evaluator.subject === 'normaliser'
        ? scoreNormalisers(stage, evaluator)
        : scoreEmbeddings(stage, evaluator);
    return { product: undefined, result: await result };
  },
  load: (_, __, result) => Promise.resolve({ product: undefined, result }),
};

export function createEvaluator({ options, graph, scope }: EvaluatorStage): Evaluator {
  const choice = { ...options };
  delete choice.embeddings;
  const evaluator = graph.host.create('evaluator', choice, scope);
  if (typeof evaluator?.evaluate !== 'function')
    throw new Error('"create" must return an object with "evaluate".');
  return evaluator;
}

/** The embeddings that an evaluator may compare. */
export function candidatesOf({ options, graph }: EvaluatorStage) {
  const names = options.embeddings ?? Object.keys(graph.experiment.config.embeddings);
  return names.map((name) => graph.stage(embeddingStage, name));
}

function normalisersOf({ graph }: EvaluatorStage) {
  return Object.keys(graph.experiment.config.normalisers).map((name) => graph.stage(normaliserStage, name));
}

/** The keys that the evaluator's ontology knows, if it says. */
export async function conceptsOf(stage: EvaluatorStage): Promise<ReadonlySet<string> | undefined> {
  return ((await stage.once(createEvaluator)) as EmbeddingEvaluator).concepts?.();
}

export async function sharedKeys(
  stage: EvaluatorStage,
  keysOf: (embedding: Stage<EmbeddingEntry, Embedding>) => Promise<string[]>,
): Promise<SharedVocabulary> {
  const candidates = new Map<string, string[]>();
  const needsBags = 'alter' in (await stage.once(createEvaluator));
  const bagless: string[] = [];
  for (const candidate of candidatesOf(stage)) {
    if (needsBags && !(await isTrainedFromBags(candidate))) bagless.push(candidate.name);
    else candidates.set(candidate.name, await keysOf(candidate));
  }
  const known = await stage.once(conceptsOf);
  const shared = await stage.attempt(() => {
    if (bagless.length > 0 && (candidates.size === 0 || stage.options.embeddings)) {
      throw new InputError(
        `This evaluator trains again on altered bags, and "${bagless[0]}" was not trained from bags on this machine. ` +
          'It cannot score vectors from a file, a map, counts or Spark.',
      );
    }
    if (candidates.size === 0)
      throw new InputError('There is nothing to score. Add an entry under "embeddings".');
    return shareVocabulary(candidates, known, stage.options.embeddings !== undefined, stage.services.log);
  });
  for (const name of shared.subjects)
    await requireUnseenPatients(stage, stage.graph.stage(embeddingStage, name));
  return { ...shared, skipped: [...shared.skipped, ...bagless] };
}

async function isTrainedFromBags(subject: Stage<EmbeddingEntry>): Promise<boolean> {
  const recipe = recipeOf(subject);
  return Boolean(recipe.retrain) && (await recipe.sources!()).every(({ corpus }) => corpus);
}

async function scoreEmbeddings(stage: EvaluatorStage, evaluator: EmbeddingEvaluator): Promise<Evaluation> {
  const { signal, progress } = stage.services;
  const alter = evaluator.alter?.bind(evaluator);
  const products = new Map<string, Embedding>();
  const { keys, ...chosen } = await sharedKeys(stage, async (subject) => {
    const product = await (alter ? recipeOf(subject).retrain!(alter, stage) : subject.product());
    products.set(subject.name, product);
    return product.keys;
  });
  const wholes = chosen.subjects.map((name) => products.get(name)!);
  const counted = wholes.find((embedding) => embedding.counts);
  const counts = counted && selectKeys(counted, keys).counts;

  const random = randomStreams(stage.scope);
  const measure = async (embedding: Embedding, done: number) => {
    signal.throwIfAborted();
    progress('scoring', done, wholes.length + 1);
    return checkMeasurements(await evaluator.evaluate({ ...embedding, counts: counts?.slice() }));
  };
  const estimates = new Map<string, Estimate[]>();
  for (const [index, subject] of chosen.subjects.entries())
    estimates.set(subject, estimate([await measure(selectKeys(wholes[index], keys), index)], random));
  const own = await evaluator.baselines?.(keys);
  const baselines: Record<string, Measurement[]> = {
    random:
      own?.random ??
      (await measure(randomEmbedding(keys, dimensionsOf(wholes[0]), random('baseline')), wholes.length)),
    ...own,
  };
  const rivals = mapValues(baselines, (measurements) => estimate([checkMeasurements(measurements)], random));
  for (const [subject, own] of estimates) estimates.set(subject, besideBaselines(own, rivals));

  const groupOf = await evaluator.groups?.();
  const drawn = new Set(wholes.flatMap((embedding) => embedding.keys));
  const groups = groupOf && [...groupOf].filter(([key]) => drawn.has(key));
  return { ...chosen, ...compare(stage.name, estimates), groups };
}

function randomEmbedding(keys: string[], dimensions: number, random: Random): Embedding {
  const values = new Float32Array(keys.length * dimensions).map(() => 2 * random.float() - 1);
  return createEmbedding([...keys], values, dimensions);
}

async function scoreNormalisers(stage: EvaluatorStage, evaluator: NormaliserEvaluator): Promise<Evaluation> {
  const all = normalisersOf(stage);
  const subjects = all.filter(({ options }) => options.test);
  const earlier = ((await stage.earlier())?.data.result as Evaluation | undefined)?.estimates;
  const referred = await Promise.all(stage.referred().map(async (input) => (await input.outcome()).version));
  const measure = async (subject: (typeof all)[number]) => {
    const trials = await subject.once(trialsOf);
    const folds: Measurement[][] = [];
    const baselines = new Map<string, Measurement[][]>();
    for (const trial of trials) {
      folds.push(checkMeasurements(await evaluator.evaluate(trial)));
      for (const [name, measurements] of Object.entries((await evaluator.baselines?.(trial)) ?? {}))
        remember(baselines, name, () => []).push(checkMeasurements(measurements));
    }
    const testSet = hashValue(trials.map(({ test }) => test));
    const overFolds = (all: Measurement[][]) => estimate(all, randomStreams(stage.scope), testSet);
    return besideBaselines(overFolds(folds), mapValues(Object.fromEntries(baselines), overFolds));
  };
  const estimates: Record<string, Estimate[]> = {};
  const byName = new Map<string, Estimate[]>();
  for (const subject of subjects) {
    const key = hashValue([await stage.hash(), referred, (await subject.outcome()).version]);
    byName.set(subject.name, (estimates[key] = earlier?.[key] ?? (await measure(subject))));
  }
  const skipped = all.map(({ name }) => name).filter((name) => !byName.has(name));
  return { subjects: [...byName.keys()], skipped, ...compare(stage.name, byName), estimates };
}
