import type { Services, WeightedSource } from '@medvec/sdk';
import { combineVocabularies } from '@medvec/sdk/graphs';
import { estimatePairs, sumOf } from '@medvec/sdk/unstable';
import { graphBytes, requirePairs, trainingGraph, type GraphOutline } from '../training-graph.js';
import { aboveChance } from './above-chance.js';
import { firstCounting } from './evidenced-graph.js';
import { totalsOf } from './margins.js';
import type { AffinityOptions } from './options.js';

/** A corpus of more blocks than this is not counted just for an estimate. */
const mostBlocksCounted = 2;
/** While they are counted, a pair takes so many bytes, and a mention of the batch; and a batch holds so many. */
const counting = { pairBytes: 16, mentionBytes: 16, mostMentions: 30_000_000 };
/** In large records, the passes keep about this share of the pairs. */
const keptShare = 1 / 3;

type Estimator = Pick<Services, 'kernels' | 'signal'>;

/** For estimates: the size of the graph after the passes, and the bytes that counting holds. */
export async function estimateGraph(
  sources: WeightedSource[],
  options: AffinityOptions,
  { kernels, signal }: Estimator,
): Promise<{ graph: GraphOutline; bytes: number }> {
  const countingOf = async (source: WeightedSource) =>
    firstCounting(source, await totalsOf(source, options.window), options);
  const corpora = [];
  for (const source of sources) {
    const corpus = source.recountBags && (await source.corpus?.());
    if (corpus && corpus.blocks > mostBlocksCounted)
      corpora.push({
        corpus,
        ...(await estimatePairs(corpus, await countingOf(source), { kernels, signal })),
      });
  }
  if (corpora.length === sources.length && corpora.every(({ kept }) => kept > 0)) {
    const vocabulary = combineVocabularies(corpora.map(({ corpus }) => corpus.vocabulary));
    const entries = Math.round(2 * keptShare * sumOf(corpora.map(({ kept }) => kept)));
    const graph = {
      vocabulary,
      rowStarts: { length: vocabulary.keys.length + 1 },
      columns: { length: entries },
    };
    const held = corpora.map(({ corpus, all }) => {
      const mentions = Math.min(counting.mostMentions, sumOf(corpus.vocabulary.counts));
      return counting.pairBytes * all + counting.mentionBytes * mentions;
    });
    return { graph, bytes: Math.max(...held) + 2 * graphBytes(graph) };
  }

  const counted = await trainingGraph(sources, async (source) => source.graph(await countingOf(source)), {
    signal,
  });
  requirePairs(counted.columns.length, sources, options);
  const graph = aboveChance(counted);
  return { graph, bytes: graphBytes(counted) + counted.counts.byteLength + 2 * graphBytes(graph) };
}
