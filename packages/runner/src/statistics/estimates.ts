import type { Difference, Measurement, RandomStreams, Score } from '@medvec/core';
import { hashValue } from '../hashing.js';
import { bootstrap, percentileInterval, type Replicates } from './bootstrap.js';

const fewestQueries = 30;

/** One metric of one subject, over all its folds. */
export type Estimate = Pick<
  Score,
  | 'metric'
  | 'meaning'
  | 'task'
  | 'value'
  | 'n'
  | 'sd'
  | 'covered'
  | 'lowerIsBetter'
  | 'tooSmall'
  | 'attrition'
  | 'calibration'
  | 'baselines'
  | 'leads'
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
    const [{ leadOf = metric, sd, covered, attrition, calibration }] = parts;
    const replicates = bootstrap(parts, (...purpose) => random('bootstrap', leadOf, ...purpose));
    return {
      metric,
      meaning: parts[0].meaning,
      task: parts[0].task,
      value: parts.reduce((sum, part) => sum + part.value, 0) / parts.length,
      n,
      ...(parts.length === 1 && { sd, covered, attrition, calibration }),
      lowerIsBetter: parts[0].lowerIsBetter,
      tooSmall: n < fewestQueries || parts.some((part) => part.tooSmall),
      baselines: {},
      replicates: replicates && { ...replicates, queries: hashValue([replicates.queries, testSet]) },
    };
  });
}

/** Sets each estimate beside the baselines' of its metric, with its lead over those that had the same queries. */
export function besideBaselines(estimates: Estimate[], baselines: Record<string, Estimate[]>): Estimate[] {
  return estimates.map((own) => {
    const rivals = Object.entries(baselines).flatMap(([name, all]) =>
      all
        .filter(({ metric }) => metric === own.metric)
        .map((rival) => ({ name, rival, lead: leadOver(own, rival) })),
    );
    const leads = rivals.flatMap(({ name, lead }) => (lead ? [[name, lead] as const] : []));
    return {
      ...own,
      baselines: Object.fromEntries(rivals.map(({ name, rival }) => [name, rival.value])),
      ...(leads.length > 0 && { leads: Object.fromEntries(leads) }),
    };
  });
}

function leadOver(a: Estimate, b: Estimate): Pick<Difference, 'value' | 'interval'> | undefined {
  const [first, second] = [a.replicates, b.replicates];
  if (a.metric !== b.metric || !first || first.queries !== second?.queries) return undefined;
  const interval = percentileInterval(first.values.map((value, i) => value - second.values[i]));
  return interval ? { value: a.value - b.value, interval } : undefined;
}

export interface Comparison {
  scores: Score[];
  differences: Difference[];
}

/** The scores of an evaluator's subjects, and the difference between each two that had the same queries. */
export function compare(evaluator: string, subjects: Map<string, Estimate[]>): Comparison {
  const all = [...subjects].flatMap(([subject, estimates]) =>
    estimates.map((estimate) => ({ subject, ...estimate })),
  );
  const scores = all.map(({ subject, metric, value, n, replicates, ...rest }) => ({
    subject,
    evaluator,
    metric,
    value,
    n,
    interval: replicates ? percentileInterval(replicates.values) : null,
    ...rest,
  }));

  const merit = ({ value, lowerIsBetter }: Estimate) => (lowerIsBetter ? -value : value);
  const ranked = all.toSorted((a, b) => merit(b) - merit(a));
  const differences = ranked.flatMap((a, rank) =>
    ranked.slice(rank + 1).flatMap((b) => {
      const lead = leadOver(a, b);
      return lead ? { evaluator, metric: a.metric, a: a.subject, b: b.subject, ...lead } : [];
    }),
  );
  return { scores, differences };
}
