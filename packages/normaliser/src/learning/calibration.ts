import { exp, log } from '@medvec/sdk/kernels';
import { minimise } from './lbfgs.js';
import type { Shortlist } from './shortlist.js';

/**
 * A weight for each kind of evidence, and last the logit of "none of the shortlist". The probabilities are a
 * softmax over them all, so a phrase that is like nothing known gets a low one even for its best candidate.
 */
export type Calibration = number[];

/** For each number of a calibration: the mean and standard deviation of its normal prior. */
export type Prior = readonly { mean: number; deviation: number }[];

export interface HeldOutCase {
  shortlist: Shortlist;
  concept: number;
}

/** A probability for each concept of the shortlist, and last that of none. */
export function probabilitiesOf({ concepts, evidence }: Shortlist, calibration: Calibration): number[] {
  const kinds = calibration.length - 1;
  const logits = concepts.map((_, place) => {
    let logit = 0;
    for (let kind = 0; kind < kinds; kind++) logit += calibration[kind] * evidence[place * kinds + kind];
    return logit;
  });
  logits.push(calibration[kinds]);
  const top = Math.max(...logits);
  const odds = logits.map((logit) => exp(logit - top));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}

/** The calibration under which held-out answers are likeliest, drawn a little towards the prior's mean. */
export async function calibrate(trials: readonly HeldOutCase[], prior: Prior): Promise<Calibration> {
  const kinds = prior.length - 1;
  const at = (point: Float64Array) =>
    prior.map(({ mean, deviation }, kind) => mean + deviation * point[kind]);
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const calibration = at(point);
    const slopes = new Float64Array(prior.length);
    let loss = point.reduce((sum, value) => sum + (value * value) / 2, 0);
    for (const { shortlist, concept } of trials) {
      const { concepts, evidence } = shortlist;
      const errors = probabilitiesOf(shortlist, calibration);
      const right = concepts.includes(concept) ? concepts.indexOf(concept) : concepts.length;
      loss -= log(errors[right]);
      errors[right] -= 1;
      for (let place = 0; place < concepts.length; place++) {
        for (let kind = 0; kind < kinds; kind++)
          slopes[kind] += errors[place] * evidence[place * kinds + kind];
      }
      slopes[kinds] += errors[concepts.length];
    }
    prior.forEach(({ deviation }, kind) => (gradient[kind] = point[kind] + deviation * slopes[kind]));
    return loss;
  };
  return at(await minimise(objective, new Float64Array(prior.length), 40));
}
