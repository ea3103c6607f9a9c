import { exp, log } from '@medvec/kernels';
import { minimise } from './lbfgs.js';
import type { Shortlist } from './shortlist.js';

/**
 * A softmax over the shortlist's scores times `sharpness`, and over one more outcome: that the right concept
 * is none of them. So a phrase that is like nothing known gets a low probability even for its best candidate.
 */
export interface Calibration {
  sharpness: number;
  /** The logit of "none of them". */
  none: number;
}

/** How far from the model's usual values a few examples may pull each number, as a standard deviation. */
const leeway = { sharpness: 0.3, none: 2 };

export function probabilitiesOf(scores: readonly number[], calibration: Calibration): number[] {
  return outcomesOf(scores, calibration).slice(0, -1);
}

/** The calibration under which held-out answers are likeliest, drawn a little towards `usual`. */
export async function calibrate(
  trials: readonly { shortlist: Shortlist; concept: number }[],
  usual: Calibration,
): Promise<Calibration> {
  const at = ([sharpness, none]: Float64Array): Calibration => ({
    sharpness: usual.sharpness * exp(leeway.sharpness * sharpness),
    none: usual.none + leeway.none * none,
  });
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const calibration = at(point);
    let loss = (point[0] * point[0] + point[1] * point[1]) / 2;
    gradient.set(point);
    for (const { shortlist, concept } of trials) {
      const { concepts, scores } = shortlist;
      const outcomes = outcomesOf(scores, calibration);
      const right = concepts.indexOf(concept);
      const expected = scores.reduce((sum, score, index) => sum + score * outcomes[index], 0);
      loss -= log(outcomes.at(right)!);
      gradient[0] += leeway.sharpness * calibration.sharpness * (expected - (right < 0 ? 0 : scores[right]));
      gradient[1] += leeway.none * (outcomes.at(-1)! - Number(right < 0));
    }
    return loss;
  };
  return at(await minimise(objective, new Float64Array(2), 50));
}

/** A probability for each score, and last that of none. */
function outcomesOf(scores: readonly number[], { sharpness, none }: Calibration): number[] {
  const logits = [...scores.map((score) => sharpness * score), none];
  const highest = Math.max(logits[0], none);
  const odds = logits.map((logit) => exp(logit - highest));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}
