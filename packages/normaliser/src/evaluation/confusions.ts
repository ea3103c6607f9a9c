import { compareText, type NormaliserRecord } from '@medvec/sdk';
import type { BestAnswer } from './best-answers.js';

type Confusion = NormaliserRecord['confusions'][number];

const mostConfusions = 20;

/** The commonest wrong answers, by the concepts' names. */
export function confusionsOf(answers: readonly BestAnswer[]): Confusion[] {
  const confusions = new Map<string, Confusion>();
  for (const { expected, answer, isRight } of answers) {
    if (!answer || isRight) continue;
    const key = JSON.stringify([expected.concept, answer.concept]);
    const count = (confusions.get(key)?.count ?? 0) + 1;
    confusions.set(key, { expected: expected.name, answered: answer.name, count });
  }
  return [...confusions.values()]
    .sort(
      (a, b) =>
        b.count - a.count || compareText(a.expected, b.expected) || compareText(a.answered, b.answered),
    )
    .slice(0, mostConfusions);
}
