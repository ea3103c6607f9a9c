import { log } from '@medvec/kernels';

/**
 * Dunning's G²: the evidence that two concepts go together, where `both` of `total` have the two, and `first` and
 * `second` have each. It is negative where they meet less often than chance would have it. For concepts that are
 * independent its size follows χ² with one degree of freedom, so one pair in a thousand passes 10.8.
 */
export function logLikelihoodRatio(both: number, first: number, second: number, total: number): number {
  const [notFirst, notSecond] = [total - first, total - second];
  const half =
    cell(both, (first * second) / total) +
    cell(first - both, (first * notSecond) / total) +
    cell(second - both, (notFirst * second) / total) +
    cell(notFirst - second + both, (notFirst * notSecond) / total);
  const size = Math.max(0, 2 * half);
  return both * total < first * second ? -size : size;
}

function cell(observed: number, expected: number): number {
  return observed > 0 && expected > 0 ? observed * log(observed / expected) : 0;
}
