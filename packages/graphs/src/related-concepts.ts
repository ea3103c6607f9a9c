import { compareText, type Gate, type Graph } from '@medvec/core';
import { logLikelihoodRatio } from './log-likelihood-ratio.js';

/** For one concept, the patients who have it in a bag with each other concept. */
export interface Companions {
  both: Uint32Array;
  /** Of those, the ones who had the other concept first, who had it later, and who have a day for each. */
  order?: { before: Uint32Array; after: Uint32Array; dated: Uint32Array };
}

export interface Population {
  keys: readonly string[];
  /** Distinct patients for each of `keys`. */
  patients: Float64Array;
  total: number;
}

export interface RelatedPair {
  key: string;
  /** The patients who have both concepts in one bag. */
  patients: number;
  /** How many times more that is than chance would give. */
  lift: number;
  /** Those who had their first `key` on an earlier day than their first of the concept asked about. */
  before: number | null;
  after: number | null;
  /** Set where the gate may have lowered `patients`, and `lift` with it. */
  atLeast?: true;
}

/** Chance alone gives a G² this large, above or below what is expected, for one pair in a hundred. */
const leastEvidence = 6.63;

/** The released pairs of a concept that are commoner than chance, the strongest evidence first. */
export function relatedPairs(
  concept: number,
  { both, order }: Companions,
  { keys, patients, total }: Population,
  gate: Gate,
): RelatedPair[] {
  const found: { evidence: number; pair: RelatedPair }[] = [];
  both.forEach((exact, other) => {
    const [first, second] = [patients[concept], patients[other]];
    // Whatever is shown, the order too, follows from the released count.
    const released = gate.releasedCount(exact, first, second);
    const evidence =
      released && logLikelihoodRatio(released, first, second, Math.max(total, first + second - released));
    if (evidence < leastEvidence) return;
    const [before, after] = order ? [order.before[other], order.after[other]] : [0, 0];
    const showsOrder =
      released === exact &&
      Boolean(order?.dated[other]) &&
      [before, after, exact - before - after].every((cell) => gate.count(cell) === cell);
    const isBound = gate.isBound(released, first, second);
    const pair = {
      key: keys[other],
      patients: released,
      lift: (released * total) / (first * second),
      before: showsOrder ? before : null,
      after: showsOrder ? after : null,
    };
    found.push({ evidence, pair: isBound ? { ...pair, atLeast: true } : pair });
  });
  return found
    .sort((a, b) => b.evidence - a.evidence || compareText(a.pair.key, b.pair.key))
    .map(({ pair }) => pair);
}

/** A concept's companions in a graph of patients, placed as `idOf` places their keys. A graph has no dates. */
export function companionsIn(graph: Graph, key: string, idOf: ReadonlyMap<string, number>): Companions {
  const { vocabulary, rowStarts, columns, counts } = graph;
  const both = new Uint32Array(idOf.size);
  const row = vocabulary.keys.indexOf(key);
  for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
    both[idOf.get(vocabulary.keys[columns[at]])!] = counts[at];
  return { both };
}
