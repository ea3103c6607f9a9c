import { expect, test } from 'vitest';
import { logLikelihoodRatio } from './log-likelihood-ratio.js';

test('is 0 at chance, and where everyone has a concept', () => {
  expect(logLikelihoodRatio(6, 20, 30, 100)).toBeCloseTo(0, 12);
  expect(logLikelihoodRatio(30, 100, 30, 100)).toBe(0);
});

test('is 2n ln 2 for two halves that coincide, and the negative for two that never meet', () => {
  expect(logLikelihoodRatio(50, 50, 50, 100)).toBeCloseTo(200 * Math.LN2, 10);
  expect(logLikelihoodRatio(0, 50, 50, 100)).toBeCloseTo(-200 * Math.LN2, 10);
});

test('adds up all four cells, whichever concept comes first', () => {
  // The table is 10, 10, 20, 60, where chance gives 6, 14, 24, 56.
  const half =
    10 * Math.log(10 / 6) + 10 * Math.log(10 / 14) + 20 * Math.log(20 / 24) + 60 * Math.log(60 / 56);
  expect(logLikelihoodRatio(10, 20, 30, 100)).toBeCloseTo(2 * half, 10);
  expect(logLikelihoodRatio(10, 30, 20, 100)).toBeCloseTo(2 * half, 10);
});
