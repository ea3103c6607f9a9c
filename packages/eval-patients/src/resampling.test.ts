import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { range } from './patients.fixtures.js';
import { placementsOf, Resampling } from './resampling.js';

test('an AUC worked out on paper, with a tie', () => {
  const isCase = [0, 0, 1, 0, 1];
  const { value } = new Resampling(range(5)).auc('auc', placementsOf([1, 2, 2, 3, 4], isCase), isCase);
  expect(value).toBeCloseTo((1.5 + 3) / 6);
});

test('resampled AUCs are close to those worked out afresh on each resample', () => {
  const random = new Random('resampling');
  const isCase = range(400).map((row) => Number(row % 4 === 0));
  const scores = isCase.map((outcome) => 0.4 * outcome + random.float());
  const { statistic } = new Resampling(range(400)).auc('auc', placementsOf(scores, isCase), isCase);
  for (let trial = 0; trial < 10; trial++) {
    const rows = range(400).map(() => random.below(400));
    const [cases, controls] = [1, 0].map((kind) => rows.filter((row) => isCase[row] === kind));
    const right = cases.flatMap((a) => controls.filter((b) => scores[a] > scores[b])).length;
    expect(statistic(rows)).toBeCloseTo(right / cases.length / controls.length, 2);
  }
});

test('average precision takes tied rows together, and counts a patient as often as drawn', () => {
  const scores = Float64Array.of(9, 7, 7, 5, 3);
  const { value, statistic } = new Resampling([0, 1, 2, 3, 4]).averagePrecision('', scores, [1, 1, 0, 0, 1]);
  expect(value).toBeCloseTo((1 + 2 / 3 + 3 / 5) / 3);
  expect(statistic([2, 2, 4])).toBeCloseTo(1 / 3);
});
