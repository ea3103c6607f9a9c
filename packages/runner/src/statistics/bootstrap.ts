import { compareText, type Interval, type Measurement, type RandomStreams } from '@medvec/core';
import { hashValue } from '../hashing.js';

const resamples = 1_000;

/** A score's value on each resample of its queries. */
export interface Replicates {
  values: number[];
  /** Equal for two subjects if they had the same queries, and so the same resamples. */
  queries: string;
}

/**
 * Resamples each fold's queries and averages over folds. The draws depend only on `random` and the number
 * of queries, which is what pairs one subject with another.
 */
export function bootstrap(folds: Measurement[], random: RandomStreams): Replicates | undefined {
  const plans = folds.map(planFor);
  if (!plans.every((plan) => plan !== undefined)) return undefined;

  const values = new Array<number>(resamples).fill(0);
  plans.forEach(({ size, statistic }, fold) => {
    const draws = random(fold);
    const indices = new Uint32Array(size);
    for (let resample = 0; resample < resamples; resample++) {
      for (let i = 0; i < size; i++) indices[i] = draws.below(size);
      values[resample] += statistic(indices) / plans.length;
    }
  });
  return { values, queries: hashValue(plans.map(({ size, ids }) => ids ?? size)) };
}

/** The middle 95%. A resample on which the statistic is undefined, such as a correlation of ties, is left out. */
export function percentileInterval(replicates: number[]): Interval {
  const sorted = Float64Array.from(replicates.filter(Number.isFinite)).sort();
  if (sorted.length === 0) return null;
  const tail = Math.max(0, Math.round(0.025 * (sorted.length + 1)) - 1);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}

interface Plan {
  size: number;
  ids?: string[];
  statistic: (indices: Uint32Array) => number;
}

function planFor({ queries, statistic, n, clusters = n }: Measurement): Plan | undefined {
  if (statistic) return clusters > 0 ? { size: clusters, statistic } : undefined;
  if (!queries || queries.ids.length === 0) return undefined;

  const ids = Array.from(queries.ids, String);
  const order = [...ids.keys()].sort((a, b) => compareText(ids[a], ids[b]));
  const values = Float64Array.from(order, (query) => queries.values[query]);
  return {
    size: values.length,
    ids: order.map((query) => ids[query]),
    statistic(indices) {
      let sum = 0;
      for (let i = 0; i < indices.length; i++) sum += values[indices[i]];
      return sum / indices.length;
    },
  };
}
