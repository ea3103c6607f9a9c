import { Random } from '@medvec/core';
import { describe, expect, test } from 'vitest';
import { besideBaselines, compare, estimate } from './estimates.js';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const measured = (values, ids = values.map((_, query) => `q${query}`)) => ({
  metric: 'm',
  value: mean(values),
  n: values.length,
  queries: { ids, values },
});

function compared(subjects, seed = 1) {
  const random = (...purpose) => new Random(seed, ...purpose);
  return compare(
    'e',
    new Map(
      Object.entries(subjects).map(([name, folds]) => [
        name,
        estimate(
          [folds].flat().map((fold) => [fold]),
          random,
        ),
      ]),
    ),
  );
}

describe('in a simulation', () => {
  // Each query has a difficulty d, uniform on 0 to 1. Subject a scores d², with mean 1/3; b scores d × u, with mean 1/4.
  const trials = Array.from({ length: 400 }, (_, seed) => {
    const random = new Random('coverage', seed);
    const difficulties = Array.from({ length: 120 }, () => random.float());
    return compared(
      {
        a: measured(difficulties.map((d) => d * d)),
        b: measured(difficulties.map((d) => d * random.float())),
      },
      seed,
    );
  });
  const covers = ([low, high], truth) => Number(low <= truth && truth <= high);

  // Over 400 trials, a true rate of 95% has a standard error of 1.1%.
  test('intervals cover the true score about 95% of the time', () => {
    expect(Math.abs(mean(trials.map(({ scores }) => covers(scores[0].interval, 1 / 3))) - 0.95)).toBeLessThan(
      0.025,
    );
  });

  test('and the true difference', () => {
    const rate = mean(
      trials.map(({ differences: [gap] }) => covers(gap.interval, (gap.a === 'a' ? 1 : -1) / 12)),
    );
    expect(Math.abs(rate - 0.95)).toBeLessThan(0.025);
  });
});

test('subjects are paired by id, so a small steady gain shows though the intervals overlap', () => {
  const values = Array.from({ length: 50 }, (_, query) => query / 50);
  const ids = values.map((_, query) => `q${query}`);
  const { scores, differences } = compared({
    a: measured(values),
    b: measured(values.map((value) => value + 0.01).reverse(), ids.toReversed()),
  });
  expect(scores[0].interval[1]).toBeGreaterThan(scores[1].interval[0]);
  expect(differences).toMatchObject([
    { a: 'b', b: 'a', interval: [expect.closeTo(0.01, 9), expect.closeTo(0.01, 9)] },
  ]);
});

test('subjects with other queries are not compared', () => {
  expect(compared({ a: measured([1, 0], ['x', 'y']), b: measured([1, 1], ['x', 'z']) }).differences).toEqual(
    [],
  );
});

test('a score over folds is the mean of the folds, whatever their sizes', () => {
  expect(compared({ a: [measured([1]), measured([0, 0, 0])] }).scores).toMatchObject([
    { value: 0.5, n: 4, interval: [0.5, 0.5], tooSmall: true },
  ]);
});

test('a statistic is resampled, and a bare value has no interval', () => {
  const largest = { metric: 'm', value: 39, n: 40, statistic: (indices) => Math.max(...indices) };
  const [resampled, bare] = compared({ a: largest, b: { metric: 'm', value: 1, n: 40 } }).scores;
  // The largest of 40 draws is below 36 with probability (36/40)⁴⁰ = 1.5%, and below 37 with 4.4%.
  expect(resampled.interval).toEqual([36, 39]);
  expect(bare.interval).toBeNull();
});

test('a baseline on the same queries is paired, and a constant is only set beside', () => {
  const values = Array.from({ length: 50 }, (_, query) => query / 50);
  const of = (measurement) => estimate([[measurement]], (...purpose) => new Random(1, ...purpose));
  const [own] = besideBaselines(of(measured(values)), {
    steady: of(measured(values.map((value) => value - 0.01))),
    constant: of({ metric: 'm', value: 0.5, n: 50 }),
  });
  expect(own.baselines).toEqual({ steady: expect.closeTo(0.48, 9), constant: 0.5 });
  const lead = expect.closeTo(0.01, 9);
  expect(own.leads).toEqual({ steady: { value: lead, interval: [lead, lead] } });
});
