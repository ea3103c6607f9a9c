import type { Example, NormaliserData, Random } from '@medvec/sdk';
import { plainForm } from '@medvec/sdk/unstable';

/** Fewer held-out phrases than this say too little, and the members weigh the same. */
export const fewestCases = 100;
const mostCases = 2000;
/** Each member starts with this many cases to its credit, which draws the weights towards equal. */
const priorCases = 20;
const iterations = 50;

/** The rows to weigh the members on, and the data for members that have not seen them. */
export function holdOut(data: NormaliserData, random: Random): { cases: Example[]; rest: NormaliserData } {
  if (data.validation.length >= fewestCases) return { cases: [...data.validation], rest: data };
  const keyOf = (concept: string, phrase: string) => `${concept}\t${plainForm(phrase)}`;
  // An example that is its concept's name cannot be held out: the name would stay.
  const names = new Set(data.terminology.map(({ concept, name }) => keyOf(concept, name)));
  const free = data.examples
    .map((row) => ({ row, key: keyOf(row.concept, row.phrase) }))
    .filter(({ key }) => !names.has(key))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  const held = new Set(
    random
      .shuffle(free)
      .slice(0, Math.min(mostCases, free.length / 5))
      .map(({ row }) => row),
  );
  return { cases: [...held], rest: { ...data, examples: data.examples.filter((row) => !held.has(row)) } };
}

/**
 * The weights of the mixture under which the right answers are likeliest, by expectation-maximisation.
 * @param likelihoods For each member, the probability that it gave the right answer of each case.
 */
export function mixtureWeights(likelihoods: number[][]): number[] {
  let weights = likelihoods.map(() => 1 / likelihoods.length);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const credits = weights.map(() => priorCases);
    for (const row of likelihoods[0].keys()) {
      const total = weights.reduce((sum, weight, member) => sum + weight * likelihoods[member][row], 0);
      if (total > 0)
        weights.forEach((weight, member) => (credits[member] += (weight * likelihoods[member][row]) / total));
    }
    const all = credits.reduce((sum, credit) => sum + credit);
    weights = credits.map((credit) => credit / all);
  }
  return weights;
}
