import type { Corpus } from '@medvec/core';
import { MentionIndex, PairPatients } from '@medvec/kernels';
import { kernelsOf, walkMentions, type BatchVisitor, type WalkServices } from './walk-mentions.js';

/** Each concept's partners lie at `starts[concept]` up to `starts[concept + 1]`. */
interface Partners {
  starts: Uint32Array;
  concepts: Uint32Array;
  /** The place of each in the list of pairs. */
  pairs: Uint32Array;
}

/**
 * For each of these pairs of concept ids, the distinct patients who have both in one bag. It keeps no other pair,
 * and so takes little memory.
 */
export async function countPairPatients(
  corpus: Corpus,
  pairs: readonly (readonly [number, number])[],
  services: WalkServices = {},
): Promise<Float64Array> {
  const partners = underTheRarer(pairs, corpus.vocabulary.counts);
  const totals = new Float64Array(pairs.length);
  if (pairs.length === 0) return totals;
  const kernels = kernelsOf(services);
  const shape = { size: corpus.vocabulary.keys.length };
  const bytes = MentionIndex.bytes(shape) + PairPatients.bytes(shape.size, kernels.threads, pairs.length);
  await kernels.withWorkspace(bytes, async (workspace) => {
    const index = new MentionIndex(workspace, shape);
    const counted = new PairPatients(workspace, partners.starts, partners.concepts);
    const counter: BatchVisitor = {
      entries: () => pairs.length,
      visit: (bags) => index.fill(bags).then(() => counted.add(index)),
      onProgress() {},
    };
    await walkMentions(corpus, counter, services.signal);
    partners.pairs.forEach((pair, at) => (totals[pair] = counted.totals[at]));
  });
  return totals;
}

/** A pair is looked for at each mention of one of its concepts, so the rarer one is given the job. */
function underTheRarer(pairs: readonly (readonly [number, number])[], mentions: Float64Array): Partners {
  const rarerOf = pairs.map(([a, b]) => (mentions[a] < mentions[b] ? a : b));
  const starts = new Uint32Array(mentions.length + 1);
  for (const rarer of rarerOf) starts[rarer + 1]++;
  for (let concept = 0; concept < mentions.length; concept++) starts[concept + 1] += starts[concept];
  const partners = { starts, concepts: new Uint32Array(pairs.length), pairs: new Uint32Array(pairs.length) };
  const next = starts.slice();
  pairs.forEach(([a, b], pair) => {
    const at = next[rarerOf[pair]]++;
    partners.concepts[at] = rarerOf[pair] === a ? b : a;
    partners.pairs[at] = pair;
  });
  return partners;
}
