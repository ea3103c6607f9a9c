import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { range } from '../patients.fixtures.js';
import { Design } from './design.js';
import { fitLogistic } from './logistic.js';
import { fitTuned } from './tuning.js';

/** Five dense columns and three one-hot ones. */
function simulate(truth, size) {
  const random = new Random('logistic');
  const rows = range(size).map((row) => [
    ...range(5).map(() => Math.fround(2 * random.float() - 1)),
    ...range(3).map((column) => Number(row % 3 === column)),
    1,
  ]);
  const probability = (row, weights) =>
    1 / (1 + Math.exp(-row.reduce((sum, x, at) => sum + x * weights[at], 0)));
  const design = new Design({
    dense: { values: Float32Array.from(rows.flatMap((row) => row.slice(0, 5))), columns: 5 },
    oneHot: {
      starts: Uint32Array.from(range(size + 1)),
      ones: Uint32Array.from(range(size), (row) => row % 3),
      columns: 3,
    },
  });
  const outcomes = Uint8Array.from(rows, (row) => Number(random.float() < probability(row, truth)));
  return { data: { design, outcomes, rows: Uint32Array.from(range(size)) }, rows, probability };
}

test('the fit agrees with plain gradient descent', () => {
  const { data, rows, probability } = simulate([2, -1, 0, 0, 1, 1, 0, -1, -3], 300);
  let weights = range(9).fill(0);
  for (let step = 0; step < 1500; step++) {
    const errors = rows.map((row, at) => probability(row, weights) - data.outcomes[at]);
    const slope = (at) =>
      rows.reduce((sum, row, index) => sum + errors[index] * row[at], at < 8 ? 2 * weights[at] : 0);
    weights = weights.map((weight, at) => weight - 0.01 * slope(at));
  }
  expect([...fitLogistic(data, 2)]).toEqual(weights.map((weight) => expect.closeTo(weight, 1)));
});

test('tuning keeps a strong signal, and shrinks noise away', async () => {
  const largest = async (strength) => {
    const { data } = simulate([strength, 0, 0, 0, 0, 0, 0, 0, 0], 400);
    return Math.max(
      ...(await fitTuned(data, data.rows, new AbortController().signal)).slice(0, 8).map(Math.abs),
    );
  };
  expect(await largest(6)).toBeGreaterThan(4.5);
  expect(await largest(0)).toBeLessThan(0.15);
});
