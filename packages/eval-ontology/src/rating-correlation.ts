import { definePlugin, inject, injectable, tokens, vectorAt } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { ontologyOptions, readRatings } from '@medvec/sdk/ontologies';
import { cosine } from '@medvec/sdk/vectors';
import { indexKeys } from '@medvec/sdk/unstable';
import { nothingToScore } from './measurement.js';
import { spearman } from './ranks.js';
import { readOnce } from './read-once.js';

const meaning =
  "The rank correlation between the cosines of pairs and people's ratings of them: 0 is none, and 1 is the same order.";

const options = ontologyOptions.ratings;

@injectable()
class RatingCorrelation implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, () => readRatings(this.options, this));

  constructor(
    @inject(tokens.options) readonly options: RatingCorrelationOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
  ) {}

  async concepts() {
    return new Set((await this.ontology()).flatMap(({ a, b }) => [a, b]));
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const rowOf = indexKeys(embedding.keys);
    const pairs = (await this.ontology()).filter(({ a, b }) => rowOf.has(a) && rowOf.has(b));
    const vectorOf = (key: string) => vectorAt(embedding, rowOf.get(key)!);
    const cosines = pairs.map(({ a, b }) => cosine(vectorOf(a), vectorOf(b)));
    const statistic = (indices: Iterable<number>) =>
      spearman(
        Array.from(indices, (index) => cosines[index]),
        Array.from(indices, (index) => pairs[index].rating),
      );
    const value = statistic([...pairs.keys()]);
    if (Number.isNaN(value)) {
      throw nothingToScore(
        embedding.keys,
        await this.concepts(),
        'no two of their pairs differ in rating and cosine',
      );
    }
    return [
      {
        metric: 'spearman',
        meaning,
        task: 'ranking pairs as people do',
        value,
        n: pairs.length,
        statistic,
        covered: { pairs: pairs.length },
      },
    ];
  }
}

type RatingCorrelationOptions = Static<typeof options>;

export const ratingCorrelation = definePlugin({
  kind: 'evaluator',
  name: 'rating-correlation',
  description: "Spearman's correlation between the cosines of pairs and people's ratings of them.",
  options,
  create: (_, container) => container.resolve(RatingCorrelation),
});
