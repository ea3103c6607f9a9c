import type { Candidate, NormaliserTrial } from '@medvec/sdk';
import { rightAnswersOf } from './right-answers.js';

export interface BestAnswer {
  /** The concept that the test set gives. */
  expected: Pick<Candidate, 'concept' | 'name'>;
  answer: Candidate | undefined;
  isRight: boolean;
}

/** For each test phrase of all the trials, the likeliest candidate. It quotes no phrase. */
export async function bestAnswersOf(trials: readonly NormaliserTrial[]): Promise<BestAnswer[]> {
  const all: BestAnswer[][] = [];
  for (const { model, test } of trials) {
    const answers = await model.rank(
      test.map(({ phrase }) => phrase),
      1,
    );
    const right = rightAnswersOf(test);
    all.push(
      test.map(({ concept }, row) => {
        const answer = answers[row].at(0);
        const expected = { concept, name: model.names?.get(concept) ?? concept };
        return { expected, answer, isRight: answer !== undefined && right[row].has(answer.concept) };
      }),
    );
  }
  return all.flat();
}
