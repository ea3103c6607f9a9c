import { compareText, type NormaliserRecord, type NormaliserTrial } from '@medvec/sdk';
import { rightAnswersOf } from './right-answers.js';

type Confusion = NormaliserRecord['confusions'][number];

const mostConfusions = 20;

/** The commonest wrong answers over all the trials, by the concepts' names. It quotes no phrase. */
export async function confusionsOf(trials: readonly NormaliserTrial[]): Promise<Confusion[]> {
  const confusions = new Map<string, Confusion>();
  for (const { model, test } of trials) {
    const answers = await model.rank(
      test.map(({ phrase }) => phrase),
      1,
    );
    const right = rightAnswersOf(test);
    test.forEach(({ concept }, row) => {
      const answer = answers[row].at(0);
      if (!answer || right[row].has(answer.concept)) return;
      const key = JSON.stringify([concept, answer.concept]);
      const count = (confusions.get(key)?.count ?? 0) + 1;
      confusions.set(key, { expected: model.names?.get(concept) ?? concept, answered: answer.name, count });
    });
  }
  return [...confusions.values()]
    .sort(
      (a, b) =>
        b.count - a.count || compareText(a.expected, b.expected) || compareText(a.answered, b.answered),
    )
    .slice(0, mostConfusions);
}
