import type { Graph } from '@medvec/sdk';
import { raised, rowSums } from '../association.js';
import { aboveChance } from './above-chance.js';
import type { AffinityOptions } from './options.js';

/** What a pass would give if each bag held a concept's average company. It needs only the counts of bags. */
export function estimateRecount(
  graph: Graph,
  mentions: Float64Array,
  { frequencyExponent }: Pick<AffinityOptions, 'frequencyExponent'>,
): Graph {
  const { rowStarts, columns, counts } = graph;
  const priors = raised(rowSums(graph), -frequencyExponent);
  const claim = (count: number, a: number, b: number) => Math.min(1, count / mentions[a]) * count * priors[b];
  const claims = mentions.map((_, a) => {
    let sum = 0;
    for (let at = rowStarts[a]; at < rowStarts[a + 1]; at++) sum += claim(counts[at], a, columns[at]);
    return sum;
  });
  const share = (count: number, a: number, b: number) =>
    (count * priors[b]) / (count * priors[b] + (claims[a] - claim(count, a, b)));
  const shares = new Float64Array(counts.length);
  for (let a = 0; a < mentions.length; a++) {
    for (let at = rowStarts[a]; at < rowStarts[a + 1]; at++) {
      const [count, b] = [counts[at], columns[at]];
      shares[at] = (count * (share(count, a, b) + share(count, b, a))) / 2;
    }
  }
  return aboveChance({ ...graph, counts: shares });
}
