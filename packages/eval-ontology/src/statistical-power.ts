import { definePlugin, inject, injectable, Options, tokens } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { remember } from '@medvec/sdk/unstable';
import { meanOverPairs } from './measurement.js';
import { conceptsOf } from './queries.js';
import { pairOptions, pairTypesOption } from './options.js';
import { noRandomPairs, RandomPairs, readTypedPairs, type Pool } from './random-pairs.js';
import { readOnce } from './read-once.js';

const draws = 10_000;
const percentile = 0.95;

const meaning =
  'The share of known pairs that are closer than 95% of random pairs of the same types: 0.05 is chance, and 1 is all.';

const options = Options({ ...pairOptions, types: pairTypesOption });

@injectable()
class StatisticalPower implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, () => readTypedPairs(this.options, this));

  constructor(
    @inject(tokens.options) readonly options: StatisticalPowerOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
    @inject(tokens.random) readonly random: Services['random'],
  ) {}

  async concepts() {
    return conceptsOf((await this.ontology()).pairs);
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const pairs = new RandomPairs(embedding, await this.ontology());
    const random = this.random('pairs');
    const thresholds = new Map<Pool, Map<Pool, number | undefined>>();
    const thresholdFor = ([first, second]: [Pool, Pool]) =>
      remember(
        remember(thresholds, first, () => new Map<Pool, number | undefined>()),
        second,
        () => {
          const cosines = Float64Array.from(pairs.draw([first, second], draws, random)).sort();
          return cosines.at(percentile * draws - 1);
        },
      );

    const detected = pairs.queries.map(({ row, targets }) =>
      targets.flatMap((target) => {
        const threshold = thresholdFor(pairs.poolsFor(row, target));
        return threshold === undefined ? [] : Number(pairs.cosine(row, target) > threshold);
      }),
    );
    const power = meanOverPairs('power', detected);
    if (power.n === 0) throw noRandomPairs();
    return [{ ...power, meaning, task: 'detecting known pairs' }];
  }
}

type StatisticalPowerOptions = Static<typeof options>;

export const statisticalPower = definePlugin({
  kind: 'evaluator',
  name: 'statistical-power',
  description:
    'The share of known pairs whose cosine is above that of 95% of random pairs of the same two types.',
  options,
  create: (_, container) => container.resolve(StatisticalPower),
});
