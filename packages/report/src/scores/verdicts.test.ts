import { expect, test } from 'vitest';
import { gap, resultsOf, score } from './results.fixtures.js';
import { contestsOf } from './contests.js';
import { againstBaselines, baselineVerdict, verdictOf } from './verdicts.js';

const verdict = (scores, differences) => verdictOf(contestsOf(resultsOf(scores, { differences }))[0]);

test('a difference counts only if its interval leaves out nought', () => {
  const scores = [score('poor', 0.1), score('best', 0.5), score('close', 0.49)];
  expect(verdict(scores, [gap('close', 0.01, [-0.01, 0.03]), gap('poor', 0.4, [0.3, 0.5])])).toBe(
    'best is better than poor (by 0.400, interval 0.300 to 0.500), but cannot be told apart from close (by 0.010, interval -0.010 to 0.030).',
  );
});

test('the lowest error is the best', () => {
  const scores = [score('poor', 0.5, { lowerIsBetter: true }), score('best', 0.1, { lowerIsBetter: true })];
  expect(verdict(scores, [gap('poor', -0.4, [-0.5, -0.3])])).toBe(
    'best is better than poor (by 0.400, interval 0.300 to 0.500).',
  );
});

test('there is no winner on too few queries', () => {
  const scores = [score('best', 0.9, { tooSmall: true }), score('poor', 0.1, { tooSmall: true })];
  expect(verdict(scores, [gap('poor', 0.8, [0.7, 0.9])])).toMatch(/too few/);
});

test('among many, only those that are level with the best are named', () => {
  const others = ['a', 'b', 'c', 'd', 'e'];
  const scores = [score('best', 0.5), ...others.map((name) => score(name, 0.4))];
  const gaps = others.map((name) => gap(name, 0.1, [name === 'b' ? -0.1 : 0.05, 0.2]));
  expect(verdict(scores, gaps)).toBe(
    'best is better than four of the other five, but cannot be told apart from b.',
  );
});

test('a baseline within the interval is level, and a lower error is better', () => {
  const own = score('x', 0.5, { interval: [0.4, 0.6], baselines: { high: 0.7, near: 0.45, low: 0.1 } });
  expect(againstBaselines(own)).toBe(
    'better than low (0.100), level with near (0.450), worse than high (0.700)',
  );
  expect(againstBaselines({ ...own, lowerIsBetter: true }, ['low', 'high'])).toBe(
    'better than high (0.700) but worse than low (0.100)',
  );
});

test('the paired lead decides, though the baseline lies within the interval, or outside it', () => {
  const own = (value, interval) =>
    score('x', 0.9 + value, {
      interval: value > 0 ? [0.85, 0.95] : [0.889, 0.891],
      baselines: { random: 0.5, 'one-hot': 0.9 },
      leads: { 'one-hot': { value, interval } },
    });
  const verdict = (one) => baselineVerdict(contestsOf(resultsOf([one]))[0]);
  expect(verdict(own(0.01, [0.005, 0.015]))).toBe(
    'x (0.910) beats the best baseline, one-hot (0.900), by 0.010 (interval 0.005 to 0.015).',
  );
  expect(verdict(own(-0.01, [-0.03, 0.01]))).toBe(
    'x (0.890) cannot be told apart from the best baseline, one-hot (0.900).',
  );
  expect(verdict(own(-0.01, [-0.015, -0.005]))).toBe(
    'x (0.890) loses to the best baseline, one-hot (0.900), by 0.010 (interval 0.005 to 0.015).',
  );
});
