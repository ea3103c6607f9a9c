import { countBelow, sumOf } from '@medvec/sdk/unstable';

/** Pearson's correlation of the ranks, where ties share their mean rank. NaN if either side is constant. */
export function spearman(xs: readonly number[], ys: readonly number[]): number {
  const [a, b] = [xs, ys].map((values) => {
    const sorted = Float64Array.from(values).sort();
    return values.map((value) => countBelow(sorted, value) - values.length / 2);
  });
  const dot = (x: number[], y: number[]) => sumOf(x.map((value, index) => value * y[index]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
