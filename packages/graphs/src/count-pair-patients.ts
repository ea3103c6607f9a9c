import type { Corpus } from '@medvec/core';
import { MentionIndex, PairPatients } from '@medvec/kernels';
import { kernelsOf, MentionWalk, type WalkServices } from './walk-mentions.js';

/** Each concept's partners lie at `starts[concept]` up to `starts[concept + 1]`. */
interface Partners {
  starts: Uint32Array;
  concepts: Uint32Array;
  /** The place of each in the list of pairs. */
  pairs: Uint32Array;
}

/**
 * For each of these pairs of concept ids, two numbers each, the distinct patients who have both in one bag. It keeps no other pair,
 * and so takes little memory.
 */
export async function countPairPatients(
  corpus: Corpus,
  pairs: ArrayLike<number>,
  services: WalkServices = {},
): Promise<Float64Array> {
  const partners = byRow(pairs, corpus.vocabulary.keys.length);
  const totals = new Float64Array(pairs.length / 2);
  if (pairs.length === 0) return totals;
  const kernels = kernelsOf(services);
  const shape = { size: corpus.vocabulary.keys.length, window: corpus.ordered ? Infinity : undefined };
  const bytes = MentionIndex.bytes(shape) + PairPatients.bytes(shape.size, kernels.threads, totals.length);
  await kernels.withWorkspace(bytes, async (workspace) => {
    const walk = new MentionWalk(corpus, workspace, shape, services);
    const counted = new PairPatients(workspace, partners.starts, partners.concepts);
    await walk.each('Counting pairs', (batch) => counted.add(batch));
    partners.pairs.forEach((pair, at) => (totals[pair] = counted.totals[at]));
  });
  return totals;
}

/** A pair lies in the row of its higher id. */
function byRow(pairs: ArrayLike<number>, size: number): Partners {
  const count = pairs.length / 2;
  const rowOf = (pair: number) => Math.max(pairs[2 * pair], pairs[2 * pair + 1]);
  const starts = new Uint32Array(size + 1);
  for (let pair = 0; pair < count; pair++) starts[rowOf(pair) + 1]++;
  for (let concept = 0; concept < size; concept++) starts[concept + 1] += starts[concept];
  const partners = { starts, concepts: new Uint32Array(count), pairs: new Uint32Array(count) };
  const next = starts.slice();
  for (let pair = 0; pair < count; pair++) {
    const at = next[rowOf(pair)]++;
    partners.concepts[at] = Math.min(pairs[2 * pair], pairs[2 * pair + 1]);
    partners.pairs[at] = pair;
  }
  return partners;
}
