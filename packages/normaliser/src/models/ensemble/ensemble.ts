import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  compareText,
  definePlugin,
  inject,
  injectable,
  NestedPlugin,
  Options,
  tokens,
  Type,
} from '@medvec/sdk';
import type {
  Candidate,
  Normaliser,
  NormaliserData,
  NormaliserModel,
  PluginFactory,
  Static,
} from '@medvec/sdk';
import { mostCandidates } from '../../learning/shortlist.js';

const options = Options({
  members: Type.Array(NestedPlugin('normaliser'), { minItems: 2, description: 'The models to average.' }),
});

@injectable()
class Ensemble implements Normaliser {
  private readonly members: Normaliser[];

  constructor(
    @inject(tokens.options) { members }: Static<typeof options>,
    @inject(tokens.plugins) plugins: PluginFactory,
  ) {
    this.members = members.map((choice, index) => plugins.create('normaliser', choice, memberName(index)));
  }

  async fit(data: NormaliserData): Promise<NormaliserModel> {
    const models: NormaliserModel[] = [];
    for (const member of this.members) models.push(await member.fit(data));
    return meanOf(models);
  }

  async load(folder: string): Promise<NormaliserModel> {
    return meanOf(
      await Promise.all(this.members.map((member, index) => member.load(join(folder, memberName(index))))),
    );
  }
}

function memberName(index: number): string {
  return `member-${index + 1}`;
}

function meanOf(models: NormaliserModel[]): NormaliserModel {
  return {
    calibrated: models.every((model) => model.calibrated),
    holdsPhrases: models.some((model) => model.holdsPhrases),
    names: new Map(models.flatMap((model) => [...(model.names ?? [])])),
    async rank(phrases, k) {
      const answers: Candidate[][][] = [];
      // A concept that is second with every member may be first in the mean.
      for (const model of models) answers.push(await model.rank(phrases, Math.max(k, mostCandidates)));
      return phrases.map((_, phrase) => meanRule(answers.map((member) => member[phrase])).slice(0, k));
    },
    async save(folder) {
      for (const [index, model] of models.entries()) {
        await mkdir(join(folder, memberName(index)));
        await model.save(join(folder, memberName(index)));
      }
    },
  };
}

/** A member gives 0 to a concept that it does not list, so one with no answer lowers every probability. */
function meanRule(lists: Candidate[][]): Candidate[] {
  const means = new Map<string, Candidate>();
  for (const { concept, name, probability } of lists.flat()) {
    const mean = means.get(concept) ?? { concept, name, probability: 0 };
    mean.probability += probability / lists.length;
    means.set(concept, mean);
  }
  return [...means.values()].sort(
    (a, b) => b.probability - a.probability || compareText(a.concept, b.concept),
  );
}

export const ensemble = definePlugin({
  kind: 'normaliser',
  name: 'ensemble',
  description: "The mean of several models' calibrated probabilities.",
  options,
  create: (_, container) => container.resolve(Ensemble),
});
