import { remember, sumOf } from '@medvec/core';
import {
  log,
  sumVotes,
  voteLanes,
  type Likeness,
  type Links,
  type Matrix,
  type Votes,
} from '@medvec/kernels';
import type { Services } from '../services.js';
import { taughtRows, type Labelled, type Lesson } from './lesson.js';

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
  examples: Links;
  names: Links;
  /** The log of each taught concept's number of examples, less the mean of them all. */
  frequencies: Float32Array;
}

export const mostVotes = 16;

/** The texts of a lesson, each with its concepts, and a machine that has yet to learn its votes. */
export function layOut(lesson: Lesson, textOf: (phrase: string) => string, likeness: Likeness) {
  const { taught } = lesson;
  const numbers = new Map<string, number>();
  const numbersOfPhrases = new Map<string, number>();
  const numberOf = ({ phrase }: Labelled) =>
    remember(numbersOfPhrases, phrase, () => remember(numbers, textOf(phrase), () => numbers.size));
  const labels: number[][] = [];
  for (const row of taughtRows(lesson)) (labels[numberOf(row)] ??= []).push(row.concept);
  const linksOf = (rows: Labelled[]): Links => {
    const links = new Map<string, { text: number; concept: number; count: number }>();
    for (const row of rows) {
      const [text, concept] = [numberOf(row), row.concept];
      remember(links, `${text} ${concept}`, () => ({ text, concept, count: 0 })).count++;
    }
    const column = (field: 'text' | 'concept' | 'count') =>
      Uint32Array.from(links.values(), (link) => link[field]);
    return { texts: column('text'), classes: column('concept'), counts: column('count') };
  };
  const links = { examples: linksOf(lesson.examples), names: linksOf(lesson.names) };
  const votes = {
    counts: new Uint32Array(labels.length),
    classes: new Uint32Array(labels.length * mostVotes),
    weights: new Float32Array(labels.length * mostVotes),
  };
  const texts = [...numbers.keys()];
  const frequencies = frequenciesOf(lesson);
  const machine: KernelMachine = {
    likeness,
    concepts: lesson.concepts.length,
    taught,
    texts,
    votes,
    ...links,
    frequencies,
  };
  return { machine, labels };
}

function frequenciesOf({ examples, taught }: Lesson): Float32Array {
  const counts = new Float32Array(taught);
  for (const { concept } of examples) counts[concept]++;
  const logs = counts.map((count) => log(1 + count));
  const mean = sumOf(logs) / taught;
  return logs.map((value) => value - mean);
}

/**
 * A copy of a machine's votes in the kernels' memory, and room to count them for a batch of queries.
 * @param spare Floats that the caller will take from the same workspace.
 */
export function openPoll(
  machine: KernelMachine,
  texts: number,
  compare: Compare,
  services: Services,
  spare = 0,
) {
  const { counts, classes, weights } = machine.votes;
  const floats = counts.length + 2 * classes.length + voteLanes * (texts + machine.taught);
  const workspace = services.lastingWorkspace(4 * (floats + spare));
  const votes = {
    counts: workspace.uint32(counts),
    classes: workspace.uint32(classes),
    weights: workspace.float32(weights),
  };
  const cosines = workspace.matrix(voteLanes, texts);
  const sums = workspace.matrix(machine.taught, voteLanes);
  return {
    workspace,
    votes,
    cosines,
    /** A row a concept, and a column a query. */
    sums: sums.data,
    count: async (queries: readonly string[]) => {
      await services.pause();
      await compare(queries, cosines);
      sumVotes(workspace, sums, cosines, votes, machine.likeness);
    },
  };
}
