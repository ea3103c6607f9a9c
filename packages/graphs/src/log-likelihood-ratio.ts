import { divergence } from '@medvec/kernels';

/**
 * Dunning's G²: the evidence that two concepts go together, where `both` of `total` have the two, and `first` and
 * `second` have each. It is negative where they meet less often than chance would have it. For concepts that are
 * independent its size follows χ² with one degree of freedom, so one pair in a thousand passes 10.8.
 */
export function logLikelihoodRatio(both: number, first: number, second: number, total: number): number {
  const notFirst = total - first;
  const notSecond = total - second;
  // prettier-ignore
  const half = divergence(
    both, (first * second) / total,
    first - both, (first * notSecond) / total,
    second - both, (notFirst * second) / total,
    total - (first + second) + both, (notFirst * notSecond) / total,
  );
  const size = Math.max(0, 2 * half);
  return both * total < first * second ? -size : size;
}
