import { InputError, type Measurement } from '@medvec/sdk';
import { log } from '@medvec/sdk/kernels';
import { countOf, sumOf } from '@medvec/sdk/unstable';

/** The mean of one value for each query. */
export function meanOver(metric: string, ids: readonly string[], values: readonly number[]): Measurement {
  return { metric, value: sumOf(values) / values.length, n: values.length, queries: { ids, values } };
}

/** The mean over all pairs. A query's pairs are alike, so a resample takes all of them or none. */
export function meanOverPairs(metric: string, valuesByQuery: readonly (readonly number[])[]): Measurement {
  const queries = valuesByQuery.filter((values) => values.length > 0);
  const sums = queries.map(sumOf);
  const statistic = (indices: Iterable<number>) => {
    let [sum, pairs] = [0, 0];
    for (const query of indices) {
      sum += sums[query];
      pairs += queries[query].length;
    }
    return sum / pairs;
  };
  const covered = { pairs: sumOf(queries.map((values) => values.length)) };
  return { metric, value: statistic(queries.keys()), n: queries.length, statistic, covered };
}

/** 1 / log₂(rank + 1), for the ranks 1 to `k`. */
export function discountsTo(k: number): number[] {
  return Array.from({ length: k }, (_, index) => log(2) / log(index + 2));
}

/** The sum of the discounts of the neighbours that are hits. */
export function discountedGain(
  neighbours: ArrayLike<number>,
  isHit: (row: number) => boolean,
  discounts: readonly number[],
): number {
  return sumOf(Array.from(neighbours, (row, rank) => (isHit(row) ? discounts[rank] : 0)));
}

/** Among so few, most candidates are neighbours of everything, and random vectors score well. */
export function areTooFew(candidates: number, k: number): boolean {
  return candidates < 2 * k;
}

/** @param lacking What is missing even though some keys are known. */
export function nothingToScore(
  keys: readonly string[],
  known: Iterable<string>,
  lacking: string,
): InputError {
  const ontology = new Set(known);
  const matched = keys.filter((key) => ontology.has(key)).length;
  const sample = (all: Iterable<string>) => [...all].slice(0, 3).join(', ');
  return new InputError(
    `${matched} of ${countOf(keys.length, 'key')} matched the ontology${matched > 0 ? `, but ${lacking}` : ''}. ` +
      `The keys look like ${sample(keys)}; the ontology's like ${sample(ontology)}.`,
  );
}
