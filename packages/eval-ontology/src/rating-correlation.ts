import { definePlugin, indexKeys, servicesOf, vectorAt } from '@medvec/sdk';
import { ontologyOptions, readRatings } from '@medvec/sdk/ontologies';
import { cosine } from '@medvec/sdk/vectors';
import { nothingToScore } from './measurement.js';
import { spearman } from './ranks.js';
import { readOnce } from './read-once.js';

const meaning =
  "The rank correlation between the cosines of pairs and people's ratings of them: 0 is none, and 1 is the same order.";

export const ratingCorrelation = definePlugin({
  kind: 'evaluator',
  name: 'rating-correlation',
  description: "Spearman's correlation between the cosines of pairs and people's ratings of them.",
  options: ontologyOptions.ratings,
  create(options, container) {
    const services = servicesOf(container);
    const ontology = readOnce(services, () => readRatings(options, services));
    const concepts = async () => new Set((await ontology()).flatMap(({ a, b }) => [a, b]));
    return {
      concepts,
      async evaluate(embedding) {
        const rowOf = indexKeys(embedding.keys);
        const pairs = (await ontology()).filter(({ a, b }) => rowOf.has(a) && rowOf.has(b));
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
            await concepts(),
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
      },
    };
  },
});
