import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { Design, SparseFeatures } from './design.js';
import { fitLogistic, logLoss } from './logistic.js';

const range = (count) => Array.from({ length: count }, (_, index) => index);

test('with one binary feature, the fit gives the log odds ratio', async () => {
  // 100 of 500 unexposed rows are cases, and 300 of 500 exposed ones.
  const rows = Uint32Array.from(range(1000));
  const starts = Uint32Array.from(range(1001), (row) => Math.max(0, row - 500));
  const outcomes = Uint8Array.from(rows, (row) => Number(row < 100 || row >= 700));
  const data = { design: new Design([new SparseFeatures(1, starts, new Uint32Array(500))]), outcomes, rows };
  const weights = await fitLogistic(data, { penalties: [1e-6], tolerance: 1e-12 });
  expect([...weights]).toEqual([Math.log(6), Math.log(1 / 4)].map((value) => expect.closeTo(value, 3)));
  const entropy = (p) => -p * Math.log(p) - (1 - p) * Math.log(1 - p);
  expect(await logLoss(data, weights)).toBeCloseTo(500 * (entropy(0.2) + entropy(0.6)), 4);
});

test('with a penalty for each part, the fit agrees with plain gradient descent', async () => {
  const random = new Random('logistic');
  const rows = range(300).map((row) => [
    ...range(5).map(() => Math.fround(2 * random.float() - 1)),
    ...range(3).map((column) => Number(row % 3 === column)),
    1,
  ]);
  const probability = (row, weights) =>
    1 / (1 + Math.exp(-row.reduce((sum, x, at) => sum + x * weights[at], 0)));
  const truth = [2, -1, 0, 0, 1, 1, 0, -1, -3];
  const outcomes = Uint8Array.from(rows, (row) => Number(random.float() < probability(row, truth)));
  const penalties = [2, 2, 2, 2, 2, 20, 20, 20, 0];
  let weights = range(9).fill(0);
  for (let step = 0; step < 500; step++) {
    const errors = rows.map((row, at) => probability(row, weights) - outcomes[at]);
    const slope = (at) =>
      rows.reduce((sum, row, i) => sum + errors[i] * row[at], penalties[at] * weights[at]);
    weights = weights.map((weight, at) => weight - 0.015 * slope(at));
  }

  const numbers = rows.flatMap((row) => row.slice(0, 5));
  const design = new Design([
    new SparseFeatures(
      5,
      range(301).map((row) => 5 * row),
      numbers.map((_, at) => at % 5),
      numbers,
    ),
    new SparseFeatures(
      3,
      range(301),
      range(300).map((row) => row % 3),
    ),
  ]);
  const data = { design, outcomes, rows: Uint32Array.from(range(300)) };
  expect([...(await fitLogistic(data, { penalties: [2, 20], tolerance: 1e-10 }))]).toEqual(
    weights.map((weight) => expect.closeTo(weight, 2)),
  );
});

test('narrowed to the training rows, a design predicts the same of rows with other columns', async () => {
  const codes = new SparseFeatures(
    9,
    range(61),
    range(60).map((row) => (row < 50 ? 4 + (row % 3) : row % 9)),
  );
  const outcomes = Uint8Array.from(range(60), (row) => Number(row % 3 === 0 || row % 7 === 0));
  const [rows, others] = [range(50), range(10).map((row) => 50 + row)].map((own) => Uint32Array.from(own));
  const predictions = async (features) => {
    const design = new Design([features]);
    return [
      ...(await design.times(others, await fitLogistic({ design, outcomes, rows }, { penalties: [1] }))),
    ];
  };
  expect(codes.narrowedTo(rows).columns).toBe(4);
  expect(await predictions(codes.narrowedTo(rows))).toEqual(
    (await predictions(codes)).map((margin) => expect.closeTo(margin, 9)),
  );
});

test('a large fit, which starts from a sample, ends within a thousandth of the least loss', async () => {
  const random = new Random('large');
  const rows = Uint32Array.from(range(30_000));
  const columns = range(30_000).map(() => random.below(200));
  const outcomes = Uint8Array.from(columns, (column) => Number(random.float() < (column / 300) ** 3));
  const data = { design: new Design([new SparseFeatures(200, range(30_001), columns)]), outcomes, rows };
  async function objective(tolerance) {
    const weights = await fitLogistic(data, { penalties: [1], tolerance });
    return (
      (await logLoss(data, weights)) + weights.slice(0, -1).reduce((sum, own) => sum + (own * own) / 2, 0)
    );
  }
  expect((await objective(undefined)) / (await objective(1e-12))).toBeLessThan(1.001);
});
