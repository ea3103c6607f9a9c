import type { Services } from '../services.js';
import type { Labelled, Lesson } from './lesson.js';
import { shortlistOf, type Shortlist } from './shortlist.js';

/** Hands `visit` the cosines of each query with the first `count` texts, in order. It may reuse the array. */
export type Search = (
  queries: readonly string[],
  count: number,
  visit: (cosines: Float32Array, query: number) => void,
) => Promise<void>;

/** How much a text counts towards a phrase at a given cosine: `linear · c + square · c² + cube · c³`. */
export interface Kernel {
  linear: number;
  square: number;
  cube: number;
  /** A text counts for nothing up to this cosine. Most do not pass it, which saves most of the work. */
  floor: number;
}

/**
 * A one-against-the-rest kernel classifier. Every text votes for its own concepts and against a few that it
 * could be taken for, and a phrase sums the votes of the texts by how like them it is.
 */
export interface KernelMachine {
  kernel: Kernel;
  concepts: number;
  /** The distinct examples and names. Those that vote come first. */
  texts: string[];
  votes: Votes;
  /** A concept without examples is scored by its nearest name, so a large terminology costs no training. */
  untaught: { texts: Uint32Array; concepts: Uint32Array };
}

/** Text `t` has `counts[t]` votes, which lie from `t * mostVotes` on. */
interface Votes {
  counts: Uint32Array;
  concepts: Uint32Array;
  weights: Float32Array;
}

const mostVotes = 16;
const sweeps = 6;
const ridge = 0.3;
/** A text votes against another concept only if that scores more than this for it, which keeps votes few. */
const tolerance = 0.05;

/** The texts of a lesson, each with its concepts, and a machine that has yet to learn its votes. */
export function layOut(lesson: Lesson, textOf: (phrase: string) => string, kernel: Kernel) {
  const numbers = new Map<string, number>();
  const numberOf = ({ phrase }: Labelled) => {
    const text = textOf(phrase);
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text)!;
  };
  const labels: number[][] = [];
  for (const row of [...lesson.examples, ...lesson.names]) {
    if (row.concept < lesson.taught) (labels[numberOf(row)] ??= []).push(row.concept);
  }
  const names = lesson.names.filter(({ concept }) => concept >= lesson.taught);
  const untaught = {
    texts: Uint32Array.from(names, numberOf),
    concepts: Uint32Array.from(names, ({ concept }) => concept),
  };
  const votes = {
    counts: new Uint32Array(labels.length),
    concepts: new Uint32Array(labels.length * mostVotes),
    weights: new Float32Array(labels.length * mostVotes),
  };
  const machine = { kernel, concepts: lesson.concepts.length, texts: [...numbers.keys()], votes, untaught };
  return { machine, labels, taught: lesson.taught };
}

/**
 * Kernel ridge regression on each concept's share of a text's labels, in which a wrong concept costs nothing
 * up to the tolerance. Solved in the dual, one text at a time.
 */
export async function learnVotes(
  { machine, labels, taught }: ReturnType<typeof layOut>,
  search: Search,
  services: Services,
): Promise<KernelMachine> {
  const scores = new Float64Array(taught);
  const order = [...labels.keys()];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    services.random('sweep', sweep).shuffle(order);
    const queries = order.map((text) => machine.texts[text]);
    await search(queries, labels.length, (cosines, query) => {
      const text = order[query];
      machine.votes.counts[text] = 0;
      sumVotes(machine, cosines, scores);
      castVotes(machine.votes, text, labels[text], scores);
    });
    services.progress('Learning from the examples', sweep + 1, sweeps);
  }
  return machine;
}

export async function scoreTexts(machine: KernelMachine, search: Search, queries: readonly string[]) {
  const shortlists: Shortlist[] = [];
  const scores = new Float64Array(machine.concepts);
  const { texts, concepts } = machine.untaught;
  await search(queries, machine.texts.length, (cosines) => {
    sumVotes(machine, cosines, scores);
    for (let name = 0; name < texts.length; name++) {
      const cosine = cosines[texts[name]];
      const score = cosine > 0 ? cosine * cosine * cosine : 0;
      if (score > scores[concepts[name]]) scores[concepts[name]] = score;
    }
    shortlists.push(shortlistOf(scores, 0));
  });
  return shortlists;
}

function sumVotes({ kernel, votes }: KernelMachine, cosines: Float32Array, scores: Float64Array): void {
  const { linear, square, cube, floor } = kernel;
  const { counts, concepts, weights } = votes;
  scores.fill(0);
  for (let text = 0; text < counts.length; text++) {
    const cosine = cosines[text];
    if (cosine <= floor) continue;
    const likeness = cosine * (linear + cosine * (square + cosine * cube));
    for (let vote = text * mostVotes, end = vote + counts[text]; vote < end; vote++) {
      scores[concepts[vote]] += likeness * weights[vote];
    }
  }
}

/** Sets a text's votes to make up what the others, whose `scores` are given, get wrong about it. */
function castVotes(votes: Votes, text: number, labels: number[], scores: Float64Array): void {
  const shortfalls = new Map<number, number>();
  for (const concept of labels) {
    shortfalls.set(concept, (shortfalls.get(concept) ?? -scores[concept]) + 1 / labels.length);
  }
  for (let concept = 0; concept < scores.length; concept++) {
    if (scores[concept] > tolerance && !shortfalls.has(concept)) {
      shortfalls.set(concept, tolerance - scores[concept]);
    }
  }
  // A text that was given many times is fitted more closely.
  const damping = 1 + ridge / Math.sqrt(labels.length);
  const largest = [...shortfalls].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, mostVotes);
  largest.forEach(([concept, shortfall], index) => {
    votes.concepts[text * mostVotes + index] = concept;
    votes.weights[text * mostVotes + index] = shortfall / damping;
  });
  votes.counts[text] = largest.length;
}
