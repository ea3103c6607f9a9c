import { definePlugin, inject, injectable, Options, tokens } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { countBelow, remember } from '@medvec/sdk/unstable';
import { meanOverPairs } from './measurement.js';
import { conceptsOf } from './queries.js';
import { pairOptions, pairTypesOption } from './options.js';
import { noRandomPairs, RandomPairs, readTypedPairs, type Pool } from './random-pairs.js';
import { readOnce } from './read-once.js';

const drawsPerPair = 20;
const stratumSize = 10;

const meaning =
  'The chance that a known pair is closer than a random pair of the same types and frequencies: 0.5 is a guess, and 1 is perfect.';

const options = Options({ ...pairOptions, types: pairTypesOption });

@injectable()
class PairAuc implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, () => readTypedPairs(this.options, this));

  constructor(
    @inject(tokens.options) readonly options: PairAucOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
    @inject(tokens.random) readonly random: Services['random'],
  ) {}

  async concepts() {
    return conceptsOf((await this.ontology()).pairs);
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const { counts } = embedding;
    if (!counts) this.log.warn('No embedding has counts, so random pairs are not matched for frequency.');
    const pairs = new RandomPairs(embedding, await this.ontology());
    const random = this.random('pairs');
    const strata = new Map<Pool, Map<number, Pool>>();
    const asFrequent = (pool: Pool, row: number) =>
      counts ? remember(strata, pool, () => stratify(pool, counts)).get(row)! : pool;

    const controls: number[] = [];
    const cosines = pairs.queries.map(({ row, targets }) =>
      targets.flatMap((target) => {
        const [first, second] = pairs.poolsFor(row, target);
        const drawn = pairs.draw([asFrequent(first, row), asFrequent(second, target)], drawsPerPair, random);
        controls.push(...drawn);
        return drawn.length === 0 ? [] : pairs.cosine(row, target);
      }),
    );
    if (controls.length === 0) throw noRandomPairs();
    const sorted = Float64Array.from(controls).sort();
    const shareBeaten = (cosine: number) => countBelow(sorted, cosine) / sorted.length;
    const auc = meanOverPairs(
      'auc',
      cosines.map((own) => own.map(shareBeaten)),
    );
    return [{ ...auc, meaning, task: 'telling related pairs from others' }];
  }
}

type PairAucOptions = Static<typeof options>;

export const pairAuc = definePlugin({
  kind: 'evaluator',
  name: 'pair-auc',
  description: 'How well the cosine tells known pairs from random pairs of the same types and frequencies.',
  options,
  create: (_, container) => container.resolve(PairAuc),
});

/** Cuts a pool, in order of frequency, into equal parts, and gives each row's part. */
function stratify(pool: Pool, counts: Float64Array): Map<number, Pool> {
  const sorted = pool.toSorted((a, b) => counts[a] - counts[b]);
  const strata = Array.from(
    { length: Math.max(1, Math.floor(pool.length / stratumSize)) },
    (): number[] => [],
  );
  sorted.forEach((row, place) => strata[Math.floor((place * strata.length) / sorted.length)].push(row));
  return new Map(strata.flatMap((stratum) => stratum.map((row) => [row, stratum])));
}
