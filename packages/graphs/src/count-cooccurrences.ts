import type { Corpus, Counting, Graph } from '@medvec/core';
import { MentionIndex, PairCounts } from '@medvec/kernels';
import { mirrorTriangle } from './mirror-triangle.js';
import { checkPairs, pairLimit } from './pair-limit.js';
import {
  defaultWindow,
  kernelsOf,
  walkMentions,
  type BatchVisitor,
  type WalkServices,
} from './walk-mentions.js';

/** Balanced weights are whole steps, whose sums are exact: any engine gets the same counts, in any order. */
export const balanceSteps = 1 << 24;

/**
 * Counts which concepts occur together. In sequences, every two places within the window (5 by default) are
 * one co-occurrence; `per: 'patient'` then counts a pair once a document, and `minPairPatients` counts documents.
 */
export async function countCooccurrences(
  corpus: Corpus,
  { per, balanced = false, window = defaultWindow, minPairPatients = 1 }: Counting,
  services: WalkServices = {},
): Promise<Graph> {
  const { signal, progress } = services;
  const kernels = kernelsOf(services);
  const size = corpus.vocabulary.keys.length;
  const shape = { size, window: corpus.ordered ? window : undefined };
  const { room, bytes } = PairCounts.plan(size, kernels.threads, pairLimit(), MentionIndex.bytes(shape));
  return kernels.withWorkspace(bytes, async (workspace) => {
    const index = new MentionIndex(workspace, shape);
    const triangle = new PairCounts(workspace, size, room);
    const counter: BatchVisitor = {
      entries: () => triangle.pairs,
      async visit(bags) {
        await index.fill(bags);
        await triangle.add(index, balanced ? balanceSteps : 0);
        checkPairs(triangle.pairs, 'These records have');
      },
      onProgress: (blocks) => progress?.('Counting pairs', blocks, corpus.blocks),
    };
    await walkMentions(corpus, counter, signal);
    return mirrorTriangle(corpus.vocabulary, await triangle.finish(minPairPatients, per === 'patient'));
  });
}
