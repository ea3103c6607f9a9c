import { remember, sumOf } from '@medvec/sdk';
import { kernelBatch, log } from '@medvec/sdk/kernels';
import type { DualCoefficients, Links, Matrix, PolynomialKernel } from '@medvec/sdk/kernels';
import type { Services } from '../services.js';
import { supervisedRows, type Labelled, type TrainingSet } from './training-set.js';

/** Writes a row of `cosines` for each of at most `kernelBatch.size` queries, a column for each of the first texts. */
export type Compare = (queries: readonly string[], cosines: Matrix) => void | Promise<void>;

/**
 * A one-against-the-rest kernel classifier. Every text has dual coefficients for its own concepts and a few
 * that it could be taken for. The names of these fields are those of the saved format.
 */
export interface KernelMachine {
  likeness: PolynomialKernel;
  concepts: number;
  /** The concepts that have examples, and so coefficients. */
  taught: number;
  /** The distinct examples and names. The support texts come first. */
  texts: string[];
  votes: DualCoefficients;
  examples: Links;
  names: Links;
  /** The log of each trained concept's number of examples, less the mean of them all. */
  frequencies: Float32Array;
}

export const mostCoefficients = 16;

/** The texts of a training set, each with its concepts, and a machine that has yet to learn its coefficients. */
export function layOut(training: TrainingSet, textOf: (phrase: string) => string, kernel: PolynomialKernel) {
  const { taught } = training;
  const numbers = new Map<string, number>();
  const numbersOfPhrases = new Map<string, number>();
  const numberOf = ({ phrase }: Labelled) =>
    remember(numbersOfPhrases, phrase, () => remember(numbers, textOf(phrase), () => numbers.size));
  const labels: number[][] = [];
  for (const row of supervisedRows(training)) (labels[numberOf(row)] ??= []).push(row.concept);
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
  const links = { examples: linksOf(training.examples), names: linksOf(training.names) };
  const coefficients = {
    counts: new Uint32Array(labels.length),
    classes: new Uint32Array(labels.length * mostCoefficients),
    weights: new Float32Array(labels.length * mostCoefficients),
  };
  const texts = [...numbers.keys()];
  const frequencies = frequenciesOf(training);
  const machine: KernelMachine = {
    likeness: kernel,
    concepts: training.concepts.length,
    taught,
    texts,
    votes: coefficients,
    ...links,
    frequencies,
  };
  return { machine, labels };
}

function frequenciesOf({ examples, taught }: TrainingSet): Float32Array {
  const counts = new Float32Array(taught);
  for (const { concept } of examples) counts[concept]++;
  const logs = counts.map((count) => log(1 + count));
  const mean = sumOf(logs) / taught;
  return logs.map((value) => value - mean);
}

/**
 * A copy of a machine's coefficients in the kernels' memory, and room to sum them for a batch of queries.
 * @param spare Floats that the caller will take from the same workspace.
 */
export function openBatch(
  machine: KernelMachine,
  texts: number,
  compare: Compare,
  services: Services,
  spare = 0,
) {
  const { counts, classes, weights } = machine.votes;
  const floats = counts.length + 2 * classes.length + kernelBatch.size * (texts + machine.taught);
  const workspace = services.lastingWorkspace(4 * (floats + spare));
  const coefficients = {
    counts: workspace.uint32(counts),
    classes: workspace.uint32(classes),
    weights: workspace.float32(weights),
  };
  const cosines = workspace.matrix(kernelBatch.size, texts);
  const sums = workspace.matrix(machine.taught, kernelBatch.size);
  return {
    workspace,
    coefficients,
    cosines,
    /** A row a concept, and a column a query. */
    sums: sums.data,
    evaluate: async (queries: readonly string[]) => {
      await services.pause();
      await compare(queries, cosines);
      kernelBatch.decide(workspace, sums, cosines, coefficients, machine.likeness);
    },
  };
}
