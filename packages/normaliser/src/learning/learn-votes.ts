import { voteLanes, type Votes } from '@medvec/kernels';
import type { Services } from '../services.js';
import { mostVotes, openPoll, type Compare, type KernelMachine } from './kernel-machine.js';

const sweeps = 6;
const ridge = 0.3;
/** A text votes against another concept only if that scores more than this for it, which keeps votes few. */
const tolerance = 0.05;

/**
 * Kernel ridge regression on each concept's share of a text's labels, in which a wrong concept costs nothing
 * up to the tolerance. Solved in the dual, one text at a time.
 */
export async function learnVotes(
  { machine, labels }: { machine: KernelMachine; labels: number[][] },
  compare: Compare,
  services: Services,
): Promise<KernelMachine> {
  const { votes, cosines, sums, count } = openPoll(machine, labels.length, compare, services);
  const { linear, square, cube } = machine.likeness;

  /** Keeps the sums of a batch's later queries true while a text's votes change. */
  function addToSums(text: number, sign: number, firstLane: number): void {
    for (let lane = firstLane; lane < voteLanes; lane++) {
      const cosine = Math.max(0, cosines.data[lane * cosines.stride + text]);
      const share = sign * cosine * (linear + cosine * (square + cosine * cube));
      for (let vote = text * mostVotes, end = vote + votes.counts[text]; vote < end; vote++) {
        sums[votes.classes[vote] * voteLanes + lane] += share * votes.weights[vote];
      }
    }
  }

  const order = [...labels.keys()];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    services.random('sweep', sweep).shuffle(order);
    for (let start = 0; start < order.length; start += voteLanes) {
      const batch = order.slice(start, start + voteLanes);
      await count(batch.map((text) => machine.texts[text]));
      batch.forEach((text, lane) => {
        addToSums(text, -1, lane);
        castVotes(votes, text, labels[text], sums, lane);
        addToSums(text, 1, lane + 1);
      });
      services.progress(
        'Learning from the examples',
        sweep * order.length + start + batch.length,
        sweeps * order.length,
      );
    }
  }
  const { counts, classes, weights } = votes;
  return {
    ...machine,
    votes: { counts: counts.slice(), classes: classes.slice(), weights: weights.slice() },
  };
}

/** Sets a text's votes to make up what the others, whose sums are given, get wrong about it. */
function castVotes(votes: Votes, text: number, labels: number[], sums: Float32Array, lane: number): void {
  const shortfalls = new Map<number, number>();
  for (const concept of labels) {
    shortfalls.set(
      concept,
      (shortfalls.get(concept) ?? -sums[concept * voteLanes + lane]) + 1 / labels.length,
    );
  }
  for (let concept = 0, at = lane; at < sums.length; concept++, at += voteLanes) {
    if (sums[at] > tolerance && !shortfalls.has(concept)) shortfalls.set(concept, tolerance - sums[at]);
  }
  // A text that was given many times is fitted more closely.
  const damping = 1 + ridge / Math.sqrt(labels.length);
  const largest = [...shortfalls].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, mostVotes);
  largest.forEach(([concept, shortfall], index) => {
    votes.classes[text * mostVotes + index] = concept;
    votes.weights[text * mostVotes + index] = shortfall / damping;
  });
  votes.counts[text] = largest.length;
}
