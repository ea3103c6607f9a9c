import { Gate } from '@medvec/sdk';
import { compareText, remember, type NormaliserRecord } from '@medvec/sdk/unstable';
import type { Fold } from '../data/folds.js';
import type { BestAnswer } from './best-answers.js';

const mostConfusions = 20;

/** The commonest wrong answers that enough patients' phrases got, by names that may be passed on. */
export function confusionsOf(
  answers: readonly BestAnswer[][],
  folds: readonly Pick<Fold, 'patients' | 'publicName'>[],
): NormaliserRecord['confusions'] {
  const confusions = new Map<string, { concepts: string[]; patients: string[] }>();
  answers.forEach((own, fold) =>
    own.forEach(({ expected, answer, isRight }, row) => {
      if (!answer || isRight) return;
      const concepts = [expected, answer.concept];
      const { patients } = remember(confusions, JSON.stringify(concepts), () => ({ concepts, patients: [] }));
      patients.push(folds[fold].patients[row]);
    }),
  );
  const nameOf = (concept: string) => folds.map(({ publicName }) => publicName(concept)).find(Boolean);
  return [...confusions.values()]
    .filter(({ patients }) => new Gate().passes(new Set(patients).size))
    .flatMap(({ concepts, patients }) => {
      const [expected, answered] = concepts.map(nameOf);
      return expected && answered ? { expected, answered, count: patients.length } : [];
    })
    .sort(
      (a, b) =>
        b.count - a.count || compareText(a.expected, b.expected) || compareText(a.answered, b.answered),
    )
    .slice(0, mostConfusions);
}
