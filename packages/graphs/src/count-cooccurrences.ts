import type { Corpus, Counting, Graph } from '@medvec/core';
import { MentionIndex, PairTriangle } from '@medvec/kernels';
import { mirrorTriangle } from './mirror-triangle.js';
import { checkPairs, pairLimit } from './pair-limit.js';
import { defaultWindow, kernelsOf, MentionWalk, type WalkServices } from './walk-mentions.js';

/** Balanced weights are whole steps, whose sums are exact: any engine gets the same counts, in any order. */
export const balanceSteps = 1 << 24;

/**
 * Counts which concepts occur together. In sequences, every two places within the window (5 by default) are
 * one co-occurrence; `per: 'patient'` then counts a pair once a document, and `minPairPatients` counts documents.
 */
export function countCooccurrences(
  corpus: Corpus,
  { per, balanced = false, window, minPairPatients = 1 }: Counting,
  services: WalkServices = {},
): Promise<Graph> {
  return withTriangle(corpus, window, services, async (triangle, walk) => {
    await countInto(triangle, walk, balanced);
    await triangle.keep(minPairPatients, per === 'patient');
    return mirrorTriangle(corpus.vocabulary, () => triangle.runs());
  });
}

/** Lends `use` an empty triangle for a corpus's pairs, and a walk through its mentions. */
export function withTriangle<Value>(
  corpus: Corpus,
  window: number | undefined,
  services: WalkServices,
  use: (triangle: PairTriangle, walk: MentionWalk) => Promise<Value>,
): Promise<Value> {
  const kernels = kernelsOf(services);
  const size = corpus.vocabulary.keys.length;
  const shape = { size, window: corpus.ordered ? (window ?? defaultWindow) : undefined };
  const { units, bytes } = PairTriangle.plan(size, kernels.threads, pairLimit(), MentionIndex.bytes(shape));
  return kernels.withWorkspace(bytes, (workspace) =>
    use(new PairTriangle(workspace, size, units), new MentionWalk(corpus, workspace, shape, services)),
  );
}

export function countInto(triangle: PairTriangle, walk: MentionWalk, balanced = false): Promise<void> {
  return walk.each('Counting pairs', async (batch) => {
    await triangle.count(batch, balanced ? balanceSteps : 0);
    checkPairs(triangle.pairs, 'These records have');
  });
}
