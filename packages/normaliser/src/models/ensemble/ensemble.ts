import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { definePlugin, inject, injectable, NestedPlugin, Options, tokens, Type } from '@medvec/sdk';
import type {
  Candidate,
  Normaliser,
  NormaliserData,
  NormaliserModel,
  PluginFactory,
  RandomStreams,
  Static,
} from '@medvec/sdk';
import { compareText, hasState, mostCandidates, readState, sumOf, writeState } from '@medvec/sdk/unstable';
import { fewestCases, holdOut, mixtureWeights } from './member-weights.js';

const options = Options({
  members: Type.Array(NestedPlugin('normaliser'), { minItems: 2, description: 'The models to average.' }),
  weights: Type.Optional(
    Type.Array(Type.Number({ exclusiveMinimum: 0 }), {
      description: 'A weight for each member, such as [1, 1] for a plain mean. By default they are learnt.',
    }),
  ),
});

@injectable()
class Ensemble implements Normaliser {
  private readonly members: Normaliser[];

  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(tokens.plugins) plugins: PluginFactory,
    @inject(tokens.random) private readonly random: RandomStreams,
  ) {
    this.members = settings.members.map((choice, index) =>
      plugins.create('normaliser', choice, memberName(index)),
    );
  }

  async fit(data: NormaliserData): Promise<NormaliserModel> {
    const models: NormaliserModel[] = [];
    for (const member of this.members) models.push(await member.fit(data));
    const weights = this.settings.weights ?? (await this.learnWeights(models, data));
    const refit: NormaliserModel['refit'] = async (examples, absent) => {
      const members = [];
      for (const model of models) members.push({ ...model, ...(await model.refit!(examples, absent)) });
      return meanOf(members, weights);
    };
    return { ...meanOf(models, weights), ...(models.every((model) => 'refit' in model) && { refit }) };
  }

  async load(folder: string): Promise<NormaliserModel> {
    const models = await Promise.all(
      this.members.map((member, index) => member.load(join(folder, memberName(index)))),
    );
    // Format 1 saved only the members, which weighed the same.
    const { weights } = hasState(folder)
      ? await readState<{ weights: number[] }>(folder)
      : { weights: models.map(() => 1) };
    return meanOf(models, weights);
  }

  private async learnWeights(models: NormaliserModel[], data: NormaliserData): Promise<number[]> {
    const { cases, rest } = holdOut(data, this.random('weights'));
    if (cases.length < fewestCases) return models.map(() => 1);
    const likelihoods: number[][] = [];
    for (const [index, member] of this.members.entries()) {
      const model = rest === data ? models[index] : await member.fit(rest);
      const answers = await model.rank(
        cases.map(({ phrase }) => phrase),
        mostCandidates,
      );
      likelihoods.push(
        cases.map((row, at) => answers[at].find(({ concept }) => concept === row.concept)?.probability ?? 0),
      );
    }
    return mixtureWeights(likelihoods);
  }
}

function memberName(index: number): string {
  return `member-${index + 1}`;
}

function meanOf(models: NormaliserModel[], weights: number[]): NormaliserModel {
  return {
    calibrated: models.every((model) => model.calibrated),
    holdsPhrases: models.some((model) => model.holdsPhrases),
    names: new Map(models.flatMap((model) => [...(model.names ?? [])])),
    async rank(phrases, k) {
      const answers: Candidate[][][] = [];
      // A concept that is second with every member may be first in the mean.
      for (const model of models) answers.push(await model.rank(phrases, Math.max(k, mostCandidates)));
      return phrases.map((_, phrase) =>
        meanRule(
          answers.map((member) => member[phrase]),
          weights,
        ).slice(0, k),
      );
    },
    async save(folder) {
      await writeState(folder, { weights });
      for (const [index, model] of models.entries()) {
        await mkdir(join(folder, memberName(index)));
        await model.save(join(folder, memberName(index)));
      }
    },
  };
}

/** A member gives 0 to a concept that it does not list, so one with no answer lowers every probability. */
function meanRule(lists: Candidate[][], weights: number[]): Candidate[] {
  const means = new Map<string, Candidate>();
  const total = sumOf(weights);
  for (const [member, list] of lists.entries()) {
    for (const { concept, name, probability } of list) {
      const mean = means.get(concept) ?? { concept, name, probability: 0 };
      mean.probability += (probability * weights[member]) / total;
      means.set(concept, mean);
    }
  }
  return [...means.values()].sort(
    (a, b) => b.probability - a.probability || compareText(a.concept, b.concept),
  );
}

export const ensemble = definePlugin({
  kind: 'normaliser',
  name: 'ensemble',
  description: "The weighted mean of several models' calibrated probabilities.",
  options,
  check: ({ members, weights }) =>
    !weights || weights.length === members.length
      ? []
      : [{ option: ['weights'], message: 'Give one weight for each member.' }],
  create: (_, container) => container.resolve(Ensemble),
});
