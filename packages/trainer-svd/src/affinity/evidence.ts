import type { Graph } from '@medvec/sdk';
import { filterPairs } from '@medvec/sdk/graphs';
import { log } from '@medvec/sdk/kernels';
import { logLikelihoodRatio, sumOf } from '@medvec/sdk/unstable';
import { forEachRow, rowSums } from '../association.js';
import { constants } from './constants.js';
import type { Margins } from './margins.js';

/** G² for the concepts `a` and `b`, which `met` patients have in one bag and whose count is `count`. */
export type PairTest = (met: number, count: number, a: number, b: number) => number;

/** What is known of each concept, in the order of its graph's keys. */
export interface Evidence {
  patients: Float64Array;
  /** The sum of its pairs' G², beyond what the luckiest of so many concepts would reach by chance. */
  excess: Float64Array;
  /** 1 if it has a pair that is enough to place it, and otherwise 0. */
  isSupported: Uint8Array;
  /** The mean number of concepts in a bag, where the sources tell. */
  bagSize?: number;
}

/** Counts patients, so that one who comes back thirty times is one piece of evidence. */
export function testByPatients(
  { patients, bags, patientsPerConcept: having }: Margins,
  mentions: Float64Array,
): PairTest {
  const allMentions = sumOf(mentions);
  const patientsPerMention = having.map((count, id) => count / mentions[id]);
  return (met, count, a, b) => {
    // Two concepts of one patient can miss each other's bags, which is as if there were more patients.
    const total = Math.max(patients, bags * patientsPerMention[a] * patientsPerMention[b]);
    const evidence = logLikelihoodRatio(met, having[a], having[b], total);
    if (bags === patients || Math.max(having[a], having[b]) < total / 2) return evidence;
    // Nearly everyone meets such a concept sooner or later, so what tells is how often.
    const byMentions = logLikelihoodRatio(count, mentions[a], mentions[b], allMentions);
    // The passes heap mentions on the luckiest companions, so only half of this is believed.
    return Math.max(evidence, (byMentions / 2) * Math.min(1, met / count));
  };
}

/** Takes each count as one observation. Where they are not whole numbers, the least of them stands for one. */
export function testByCounts(graph: Graph): { test: PairTest; observations: Float64Array } {
  const { counts } = graph;
  const unit = counts.every(Number.isInteger) ? 1 : counts.reduce((a, b) => Math.min(a, b));
  const observations = rowSums(graph).map((sum) => sum / unit);
  const total = sumOf(observations);
  return {
    test: (met, _, a, b) => logLikelihoodRatio(met / unit, observations[a], observations[b], total),
    observations,
  };
}

/** For each entry of a graph, its count in another that numbers its concepts alike, or 0. */
export function countsAt({ rowStarts, columns }: Graph, other: Graph): Float64Array {
  const counts = new Float64Array(columns.length);
  for (let row = 0; row + 1 < rowStarts.length; row++) {
    const otherEnd = other.rowStarts[row + 1];
    for (let at = rowStarts[row], inOther = other.rowStarts[row]; at < rowStarts[row + 1]; at++) {
      while (inOther < otherEnd && other.columns[inOther] < columns[at]) inOther++;
      if (inOther < otherEnd && other.columns[inOther] === columns[at]) counts[at] = other.counts[inOther];
    }
  }
  return counts;
}

/** Shrinks each count as far as chance could explain its pair. `met` has the first count of each entry. */
export async function weighByEvidence(
  graph: Graph,
  met: ArrayLike<number>,
  test: PairTest,
  signal: AbortSignal,
): Promise<{ graph: Graph } & Omit<Evidence, 'patients'>> {
  const { columns, counts } = graph;
  const size = graph.vocabulary.keys.length;
  // The more concepts there are, the larger the G² that a concept's luckiest pair reaches by chance.
  const strong = log(size) + constants.strongOffset;
  const enough = Math.max(0, 2 * log(size) + constants.enoughOffset);
  const [excess, isSupported] = [new Float64Array(size), new Uint8Array(size)];
  const weighed = new Float64Array(counts.length);
  // Columns ascend, so the mirrors of a row's entries are met in order as the rows go by.
  const mirrors = graph.rowStarts.slice();
  await forEachRow(graph, signal, (a, _, end) => {
    for (let at = mirrors[a]; at < end; at++) {
      const b = columns[at];
      const evidence = (met[at] > 0 && Math.max(0, test(met[at], counts[at], a, b))) || 0;
      weighed[at] = weighed[mirrors[b]++] = (counts[at] * evidence) / (evidence + constants.halfWeight);
      if (evidence <= enough) continue;
      isSupported[a] = isSupported[b] = 1;
      excess[a] += Math.max(0, evidence - strong);
      excess[b] += Math.max(0, evidence - strong);
    }
  });
  return {
    graph: filterPairs({ ...graph, counts: weighed }, (_, at) => weighed[at] > 0, weighed),
    excess,
    isSupported,
  };
}

/** The share of each concept's vector that the records vouch for: 0 with too little evidence, and up to 1. */
export function reliabilityOf({ excess, isSupported, bagSize = 0 }: Evidence): Float64Array {
  const { leastExcess, doubt } = constants;
  // A large bag brings many companions at once, so their pairs count the same luck many times over.
  const repeats = Math.max(1, bagSize / constants.largeBagSize);
  return excess.map((sum, id) => {
    const own = sum / repeats + leastExcess;
    return (isSupported[id] * own) / (own + doubt);
  });
}
