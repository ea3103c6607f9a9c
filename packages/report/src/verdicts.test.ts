import { expect, test } from 'vitest';
import { contestsOf, verdictOf } from './verdicts.js';

const score = (subject, value, more = {}) => ({ subject, evaluator: 'e', metric: 'm', value, ...more });
const gap = (b, value, interval) => ({ evaluator: 'e', metric: 'm', a: 'best', b, value, interval });
const verdict = (scores, differences) => verdictOf(contestsOf(scores)[0], differences);

test('a difference counts only if its interval leaves out nought', () => {
  const scores = [score('poor', 0.1), score('best', 0.5), score('close', 0.49)];
  expect(verdict(scores, [gap('close', 0.01, [-0.01, 0.03]), gap('poor', 0.4, [0.3, 0.5])])).toBe(
    'best is better than poor (by 0.400, interval 0.300 to 0.500), but cannot be told apart from close (by 0.010, interval -0.010 to 0.030).',
  );
});

test('the lowest error is the best', () => {
  const scores = [score('poor', 0.5, { lowerIsBetter: true }), score('best', 0.1, { lowerIsBetter: true })];
  expect(verdict(scores, [gap('poor', -0.4, [-0.5, -0.3])])).toMatch(/^best is better than poor/);
});

test('there is no winner on too few queries', () => {
  const scores = [score('best', 0.9, { tooSmall: true }), score('poor', 0.1, { tooSmall: true })];
  expect(verdict(scores, [gap('poor', 0.8, [0.7, 0.9])])).toMatch(/too few/);
});
