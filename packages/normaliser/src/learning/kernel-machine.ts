import { rowsOf, sumVotes, voteLanes, type Likeness, type Matrix, type Votes } from '@medvec/kernels';
import type { Scorer } from './calibrated-normaliser.js';
import type { Services } from '../services.js';
import { taughtRows, type Labelled, type Lesson } from './lesson.js';
import { shortlistOf, type Shortlist } from './shortlist.js';

/** Writes a row of `cosines` for each of at most `voteLanes` queries, a column for each of the first texts. */
export type Compare = (queries: readonly string[], cosines: Matrix) => void | Promise<void>;

/**
 * A one-against-the-rest kernel classifier. Every text votes for its own concepts and against a few that it
 * could be taken for, and a phrase sums the votes of the texts by how like them it is.
 */
export interface KernelMachine {
  likeness: Likeness;
  concepts: number;
  /** The concepts that have examples, and so votes. */
  taught: number;
  /** The distinct examples and names. Those that vote come first. */
  texts: string[];
  votes: Votes;
  /** A concept without examples is scored by its nearest name, so a large terminology costs no training. */
  untaught: { texts: Uint32Array; concepts: Uint32Array };
}

export const mostVotes = 16;

/** The texts of a lesson, each with its concepts, and a machine that has yet to learn its votes. */
export function layOut(lesson: Lesson, textOf: (phrase: string) => string, likeness: Likeness) {
  const { taught } = lesson;
  const numbers = new Map<string, number>();
  const numberOf = ({ phrase }: Labelled) => {
    const text = textOf(phrase);
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text)!;
  };
  const labels: number[][] = [];
  for (const row of taughtRows(lesson)) (labels[numberOf(row)] ??= []).push(row.concept);
  const names = lesson.names.filter(({ concept }) => concept >= taught);
  const untaught = {
    texts: Uint32Array.from(names, numberOf),
    concepts: Uint32Array.from(names, ({ concept }) => concept),
  };
  const votes = {
    counts: new Uint32Array(labels.length),
    classes: new Uint32Array(labels.length * mostVotes),
    weights: new Float32Array(labels.length * mostVotes),
  };
  const texts = [...numbers.keys()];
  const machine: KernelMachine = {
    likeness,
    concepts: lesson.concepts.length,
    taught,
    texts,
    votes,
    untaught,
  };
  return { machine, labels };
}

/** A copy of a machine's votes in the kernels' memory, and room to count them for a batch of queries. */
export function openPoll(machine: KernelMachine, texts: number, compare: Compare, services: Services) {
  const { counts, classes, weights } = machine.votes;
  const floats = counts.length + 2 * classes.length + voteLanes * (texts + machine.taught);
  const workspace = services.lastingWorkspace(4 * floats);
  const votes = {
    counts: workspace.uint32(counts),
    classes: workspace.uint32(classes),
    weights: workspace.float32(weights),
  };
  const cosines = workspace.matrix(voteLanes, texts);
  const sums = workspace.matrix(machine.taught, voteLanes);
  return {
    votes,
    cosines,
    /** A row a concept, and a column a query. */
    sums: sums.data,
    async count(queries: readonly string[]): Promise<void> {
      await services.pause();
      await compare(queries, cosines);
      sumVotes(workspace, sums, cosines, votes, machine.likeness);
    },
  };
}

export function machineScorer(machine: KernelMachine, compare: Compare, services: Services): Scorer {
  const poll = openPoll(machine, machine.texts.length, compare, services);
  const { texts, concepts } = machine.untaught;
  const scores = new Float32Array(machine.concepts);

  function shortlistAt(lane: number): Shortlist {
    const cosines = rowsOf(poll.cosines, lane, lane + 1).data;
    for (let concept = 0; concept < machine.taught; concept++)
      scores[concept] = poll.sums[concept * voteLanes + lane];
    scores.fill(0, machine.taught);
    for (let name = 0; name < texts.length; name++) {
      const cosine = cosines[texts[name]];
      const score = cosine * cosine * cosine;
      if (score > scores[concepts[name]]) scores[concepts[name]] = score;
    }
    return shortlistOf(scores, 0);
  }

  return async (queries) => {
    const shortlists: Shortlist[] = [];
    for (let start = 0; start < queries.length; start += voteLanes) {
      const batch = queries.slice(start, start + voteLanes);
      await poll.count(batch);
      shortlists.push(...batch.map((_, lane) => shortlistAt(lane)));
    }
    return shortlists;
  };
}
