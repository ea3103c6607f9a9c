import { exp } from '@medvec/sdk/kernels';
import type { Shortlist } from './shortlist.js';

/**
 * Turns evidence into probabilities: a softmax over the candidates and "none of them". A candidate's logit is linear
 * in its evidence, and the leading ones add the output of a layer of rectified units.
 */
export interface Reranker {
  /** A weight for each kind of evidence, and last the logit of "none". */
  linear: number[];
  /** For each unit: a weight for each kind of evidence, a bias, and the weight of its output. */
  hidden: number[][];
}

/** The answer is nearly always among this many of a shortlist's first. */
export const leadingCandidates = 10;

/**
 * A probability for each concept of the shortlist, and last that of none.
 * @param activations Is given each leading candidate's units, for training.
 */
export function probabilitiesOf(
  { concepts, evidence }: Shortlist,
  { linear, hidden }: Reranker,
  activations?: Float64Array,
): number[] {
  const kinds = linear.length - 1;
  const values: number[] = [];
  let top = linear[kinds];
  for (let place = 0, at = 0; place < concepts.length; place++, at += kinds) {
    let logit = 0;
    for (let kind = 0; kind < kinds; kind++) logit += linear[kind] * evidence[at + kind];
    for (let unit = 0; unit < hidden.length && place < leadingCandidates; unit++) {
      const weights = hidden[unit];
      let sum = weights[kinds];
      for (let kind = 0; kind < kinds; kind++) sum += weights[kind] * evidence[at + kind];
      if (sum > 0) logit += weights[kinds + 1] * sum;
      if (activations) activations[place * hidden.length + unit] = sum;
    }
    values.push(logit);
    if (logit > top) top = logit;
  }
  values.push(linear[kinds]);
  let total = 0;
  for (let place = 0; place < values.length; place++) total += values[place] = exp(values[place] - top);
  for (let place = 0; place < values.length; place++) values[place] /= total;
  return values;
}
