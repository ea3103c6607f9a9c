import { expect, test } from 'vitest';
import { range } from '../patients.fixtures.js';
import { calibrationOf } from './calibration.js';

// A fifth of the first hundred rows are cases, and four fifths of the second.
const isCase = Uint8Array.from(range(200), (row) => Number(row < 20 || row >= 120));
const calibrate = (marginOf, owners = range(200)) =>
  calibrationOf(
    Float64Array.from(range(200), (row) => marginOf(Math.log(row < 100 ? 1 / 4 : 4), row)),
    isCase,
    owners,
  );

test('true risks have a slope of 1 and an intercept of 0, and their bins lie on the diagonal', async () => {
  expect(await calibrate((margin) => margin)).toEqual({
    slope: expect.closeTo(1, 3),
    intercept: expect.closeTo(0, 3),
    bins: [
      { rows: 100, cases: 20, predicted: expect.closeTo(0.2) },
      { rows: 100, cases: 80, predicted: expect.closeTo(0.8) },
    ],
  });
});

test('risks that are too extreme lower the slope, and too high ones the intercept', async () => {
  expect((await calibrate((margin) => 2 * margin)).slope).toBeCloseTo(0.5, 3);
  expect((await calibrate((margin) => margin + 1)).intercept).toBeCloseTo(-1, 3);
});

test('no bin has a small cell, even of patients with many rows', async () => {
  const { bins } = await calibrate((margin, row) => margin + ((row * 37) % 100) / 1000);
  expect(bins.length).toBeGreaterThan(1);
  expect(bins.reduce((sum, { rows }) => sum + rows, 0)).toBe(200);
  for (const { rows, cases } of bins) expect(Math.min(cases, rows - cases)).toBeGreaterThan(10);
  expect(
    (
      await calibrate(
        (margin) => margin,
        range(200).map((row) => row % 10),
      )
    ).bins,
  ).toEqual([]);
});
