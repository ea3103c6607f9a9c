import {
  createEmbedding,
  dimensionsOf,
  InputError,
  remember,
  selectKeys,
  type Embedding,
  type EmbeddingEvaluator,
  type Evaluator,
  type EvaluatorRecord,
  type Measurement,
  type NormaliserEvaluator,
  type Random,
  type StageRecord,
} from '@medvec/core';
import type { Fingerprints } from '../fingerprints.js';
import type { Scope } from '../host.js';
import {
  checkMeasurements,
  compare,
  estimate,
  type Comparison,
  type Estimate,
} from '../statistics/estimates.js';
import type { Embeddings } from './embeddings.js';
import { shareVocabulary, type SharedVocabulary } from './shared-vocabulary.js';
import type { Stages } from './stages.js';

export interface Evaluation extends Comparison {
  record: EvaluatorRecord;
  /** Keys and their groups, for the report's map. */
  groups?: [key: string, group: string][];
}

export type EvaluationResult = Omit<Evaluation, 'record'> & Omit<EvaluatorRecord, keyof StageRecord>;

interface Subjects {
  embedding: EmbeddingEvaluator;
  normaliser: NormaliserEvaluator;
}

export class Evaluators {
  private readonly created = new Map<string, Promise<Evaluator>>();
  private readonly ontologies = new Map<string, Promise<ReadonlySet<string> | undefined>>();

  constructor(
    private readonly stages: Stages,
    private readonly fingerprints: Fingerprints,
    private readonly embeddings: Embeddings,
  ) {}

  /** The evaluators of one kind of subject, by name. */
  async of<Subject extends keyof Subjects>(subject: Subject): Promise<Map<string, Subjects[Subject]>> {
    const found = new Map<string, Subjects[Subject]>();
    for (const name of Object.keys(this.config.evaluators)) {
      const evaluator = await this.create(name);
      if ((evaluator.subject ?? 'embedding') === subject) found.set(name, evaluator as Subjects[Subject]);
    }
    return found;
  }

  /** The embeddings that an evaluator may compare. */
  candidates(name: string): string[] {
    return this.config.evaluators[name].embeddings ?? Object.keys(this.config.embeddings);
  }

  /** Reads the evaluator's ontology, once. */
  concepts(name: string, evaluator: EmbeddingEvaluator): Promise<ReadonlySet<string> | undefined> {
    return remember(this.ontologies, name, () =>
      this.stages.attempt(['evaluators', name], () => evaluator.concepts?.()),
    );
  }

  async share(
    name: string,
    evaluator: EmbeddingEvaluator,
    keysOf: (embedding: string) => Promise<string[]>,
  ): Promise<SharedVocabulary> {
    const candidates = new Map<string, string[]>();
    for (const candidate of this.candidates(name)) candidates.set(candidate, await keysOf(candidate));
    const known = await this.concepts(name, evaluator);
    const named = this.config.evaluators[name].embeddings !== undefined;
    return this.stages.attempt(['evaluators', name], () => {
      if (candidates.size === 0)
        throw new InputError('There is nothing to score. Add an entry under "embeddings".');
      return shareVocabulary(candidates, known, named, this.stages.host.log(`evaluators.${name}`));
    });
  }

  /** The stage: scores embeddings on the keys that they share. */
  async evaluate(name: string, evaluator: EmbeddingEvaluator): Promise<Evaluation> {
    const id = ['evaluators', name] as const;
    const hashes = [];
    for (const candidate of this.candidates(name))
      hashes.push([candidate, (await this.embeddings.get(candidate)).hash]);
    const fingerprint = await this.fingerprints.of(id, this.config.seed, hashes);
    const { result, record } =
      (await this.stages.recall<EvaluationResult>(id, fingerprint)) ??
      (await this.stages.perform(id, fingerprint, async (scope) => ({
        result: await this.score(name, evaluator, scope),
      })));
    const { scores, differences, groups, ...chosen } = result;
    return { scores, differences, groups, record: { ...chosen, ...record } };
  }

  private get config() {
    return this.stages.experiment.config;
  }

  private create(name: string): Promise<Evaluator> {
    const id = ['evaluators', name] as const;
    const choice = { ...this.config.evaluators[name] };
    delete choice.embeddings;
    return remember(this.created, name, () =>
      this.stages.attempt(id, () => {
        const evaluator = this.stages.host.create('evaluator', choice, this.stages.scope(id));
        if (typeof evaluator?.evaluate !== 'function')
          throw new Error('"create" must return an object with "evaluate".');
        return evaluator;
      }),
    );
  }

  private async score(name: string, evaluator: EmbeddingEvaluator, scope: Scope): Promise<EvaluationResult> {
    const { host } = this.stages;
    const embeddingOf = async (subject: string) => (await this.embeddings.get(subject)).embedding;
    const { keys, ...chosen } = await this.share(
      name,
      evaluator,
      async (subject) => (await embeddingOf(subject)).keys,
    );
    const wholes = await Promise.all(chosen.subjects.map(embeddingOf));
    const counted = wholes.find((embedding) => embedding.counts);
    const counts = counted && selectKeys(counted, keys).counts;

    const random = host.random(scope);
    const measure = async (embedding: Embedding, done: number) => {
      host.signal.throwIfAborted();
      host.progress(scope.stage)('scoring', done, wholes.length + 1);
      return checkMeasurements(await evaluator.evaluate({ ...embedding, counts: counts?.slice() }));
    };
    const estimates = new Map<string, Estimate[]>();
    for (const [index, subject] of chosen.subjects.entries()) {
      estimates.set(subject, estimate([await measure(selectKeys(wholes[index], keys), index)], random));
    }
    const baselines: Record<string, Measurement[]> = {
      random: await measure(
        randomEmbedding(keys, dimensionsOf(wholes[0]), random('baseline')),
        wholes.length,
      ),
      ...(await evaluator.baselines?.(keys)),
    };

    const groupOf = await evaluator.groups?.();
    const groups =
      groupOf &&
      [...new Set(wholes.flatMap((embedding) => embedding.keys))].flatMap((key) =>
        groupOf.has(key) ? [[key, groupOf.get(key)!] as [string, string]] : [],
      );
    return { ...chosen, ...compare(name, estimates, baselines), groups };
  }
}

function randomEmbedding(keys: string[], dimensions: number, random: Random): Embedding {
  const values = new Float32Array(keys.length * dimensions).map(() => 2 * random.float() - 1);
  return createEmbedding([...keys], values, dimensions);
}
