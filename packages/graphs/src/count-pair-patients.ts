import type { Block, Corpus } from '@medvec/core';

/** Each concept's partners lie at `starts[concept]` up to `starts[concept + 1]`. */
interface Partners {
  starts: Uint32Array;
  concepts: Uint32Array;
  /** The place of each in the list of pairs. */
  pairs: Uint32Array;
}

/**
 * For each of these pairs of concept ids, the distinct patients who have both in one bag. For a few pairs a concept,
 * this is far quicker than counting them all.
 */
export async function countPairPatients(
  corpus: Corpus,
  pairs: readonly (readonly [number, number])[],
  signal?: AbortSignal,
): Promise<Float64Array> {
  const partners = underTheRarer(pairs, corpus.vocabulary.counts);
  const totals = new Float64Array(pairs.length);
  for (let block = 0; pairs.length > 0 && block < corpus.blocks; block++) {
    signal?.throwIfAborted();
    countBlock(await corpus.readBlock(block), partners, totals);
  }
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

function countBlock({ offsets, concepts, patients }: Block, partners: Partners, totals: Float64Array): void {
  const { starts, concepts: others, pairs } = partners;
  const lastBag = new Int32Array(starts.length).fill(-1);
  const lastPatient = new Int32Array(others.length).fill(-1);
  for (let bag = 0; bag < patients.length; bag++) {
    const [first, end, patient] = [offsets[bag], offsets[bag + 1], patients[bag]];
    for (let mention = first; mention < end; mention++) lastBag[concepts[mention]] = bag;
    for (let mention = first; mention < end; mention++) {
      const last = starts[concepts[mention] + 1];
      for (let at = starts[concepts[mention]]; at < last; at++) {
        if (lastBag[others[at]] !== bag || lastPatient[at] === patient) continue;
        lastPatient[at] = patient;
        totals[pairs[at]]++;
      }
    }
  }
}
