import { sumOf } from '@medvec/sdk';

/** How many of the sorted values are below this one, with equal ones counting a half. */
export function countBelow(sorted: Float64Array, value: number): number {
  const countWhile = (holds: (other: number) => boolean) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(sorted[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return (countWhile((other) => other < value) + countWhile((other) => other <= value)) / 2;
}

/** Pearson's correlation of the ranks, where ties share their mean rank. NaN if either side is constant. */
export function spearman(xs: readonly number[], ys: readonly number[]): number {
  const [a, b] = [xs, ys].map((values) => {
    const sorted = Float64Array.from(values).sort();
    return values.map((value) => countBelow(sorted, value) - values.length / 2);
  });
  const dot = (x: number[], y: number[]) => sumOf(x.map((value, index) => value * y[index]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
