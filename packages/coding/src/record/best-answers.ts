import type { Candidate, NormaliserTrial } from '@medvec/sdk';
import { rightAnswersOf } from '@medvec/sdk/unstable';

export interface BestAnswer {
  /** The concept that the test set gives. */
  expected: string;
  answer: Candidate | undefined;
  isRight: boolean;
}

/** For each trial, the likeliest candidate of each test phrase. It quotes no phrase. */
export async function bestAnswersOf(trials: readonly NormaliserTrial[]): Promise<BestAnswer[][]> {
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
        return { expected: concept, answer, isRight: answer !== undefined && right[row].has(answer.concept) };
      }),
    );
  }
  return all;
}
