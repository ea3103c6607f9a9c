import { Gate } from '@medvec/sdk';
import type { NormaliserRecord } from '@medvec/sdk/unstable';
import type { BestAnswer } from './best-answers.js';

const steps = 20;

/**
 * Accuracy against coverage, as far as enough phrases are answered to judge by.
 * @param own The model's threshold, below which it has already withheld its answers.
 */
export function thresholdsOf(answers: readonly BestAnswer[], own: number): NormaliserRecord['thresholds'] {
  const higher = Array.from({ length: steps }, (_, step) => step / steps).filter(
    (threshold) => threshold > own,
  );
  return [own, ...higher].flatMap((threshold) => {
    const given = answers.filter(({ answer }) => answer && answer.probability >= threshold);
    if (!new Gate().passes(given.length)) return [];
    const right = given.filter(({ isRight }) => isRight);
    return { threshold, coverage: given.length / answers.length, accuracy: right.length / given.length };
  });
}
