import type { Difference, Measurement, RandomStreams, Score } from '@medvec/core';
import { hashValue } from '../hashing.js';
import { bootstrap, percentileInterval, type Replicates } from './bootstrap.js';

const fewestQueries = 30;

/** One metric of one subject, over all its folds. */
export type Estimate = Pick<
  Score,
  'metric' | 'meaning' | 'task' | 'value' | 'n' | 'sd' | 'covered' | 'lowerIsBetter' | 'tooSmall'
> & { replicates?: Replicates };

/**
 * @param folds An evaluator's answer for each fold. An embedding has one.
 * @param testSet Whatever tells these queries from others that have the same ids.
 */
export function estimate(folds: Measurement[][], random: RandomStreams, testSet: unknown = null): Estimate[] {
  const metrics = new Set(folds.flat().map(({ metric }) => metric));
  return [...metrics].map((metric) => {
    const parts = folds.flat().filter((measurement) => measurement.metric === metric);
    const n = parts.reduce((sum, part) => sum + part.n, 0);
    const replicates = bootstrap(parts, (...purpose) => random('bootstrap', metric, ...purpose));
    return {
      metric,
      meaning: parts[0].meaning,
      task: parts[0].task,
      value: parts.reduce((sum, part) => sum + part.value, 0) / parts.length,
      n,
      ...(parts.length === 1 && { sd: parts[0].sd, covered: parts[0].covered }),
      lowerIsBetter: parts[0].lowerIsBetter,
      tooSmall: n < fewestQueries || parts.some((part) => part.tooSmall),
      replicates: replicates && { ...replicates, queries: hashValue([replicates.queries, testSet]) },
    };
  });
}

export interface Comparison {
  scores: Score[];
  differences: Difference[];
}

/** The scores of an evaluator's subjects, and the difference between each two that had the same queries. */
export function compare(
  evaluator: string,
  subjects: Map<string, Estimate[]>,
  baselines: Record<string, Measurement[]> = {},
): Comparison {
  const all = [...subjects].flatMap(([subject, estimates]) =>
    estimates.map((estimate) => ({ subject, ...estimate })),
  );
  const baselinesOf = (wanted: string) =>
    Object.entries(baselines).flatMap(([name, measurements]) =>
      measurements.filter(({ metric }) => metric === wanted).map(({ value }) => [name, value] as const),
    );

  const scores = all.map(({ subject, metric, value, n, replicates, ...rest }) => ({
    subject,
    evaluator,
    metric,
    value,
    n,
    interval: replicates ? percentileInterval(replicates.values) : null,
    ...rest,
    baselines: Object.fromEntries(baselinesOf(metric)),
  }));

  const merit = ({ value, lowerIsBetter }: Estimate) => (lowerIsBetter ? -value : value);
  const ranked = all.toSorted((a, b) => merit(b) - merit(a));
  const differences = ranked.flatMap((a, rank) =>
    ranked.slice(rank + 1).flatMap((b) => {
      const [first, second] = [a.replicates, b.replicates];
      if (a.metric !== b.metric || !first || first.queries !== second?.queries) return [];
      const interval = percentileInterval(first.values.map((value, i) => value - second.values[i]));
      return interval
        ? { evaluator, metric: a.metric, a: a.subject, b: b.subject, value: a.value - b.value, interval }
        : [];
    }),
  );
  return { scores, differences };
}
