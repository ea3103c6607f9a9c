import { expect, test } from 'vitest';
import { thresholdsOf } from './thresholds.js';

const some = (count, probability, isRight) =>
  Array(count).fill({ answer: probability && { probability }, isRight });

test('a higher threshold answers fewer phrases, until too few are left to judge by', () => {
  const answers = [
    ...some(10, undefined, false),
    ...some(20, 0.3, false),
    ...some(15, 0.4, true),
    ...some(5, 0.9, true),
  ];
  expect(thresholdsOf(answers, 0.28)).toEqual([
    { threshold: 0.28, coverage: 0.8, accuracy: 0.5 },
    { threshold: 0.3, coverage: 0.8, accuracy: 0.5 },
    { threshold: 0.35, coverage: 0.4, accuracy: 1 },
    { threshold: 0.4, coverage: 0.4, accuracy: 1 },
  ]);
});
