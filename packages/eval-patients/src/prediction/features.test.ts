import { SparseFeatures } from '@medvec/sdk/unstable';
import { expect, test } from 'vitest';
import { range } from '../patients.fixtures.js';
import { covariateFeatures } from './covariate-features.js';
import { readCells } from './covariates.js';
import { groupFeatures } from './group-features.js';

function denseRows(features) {
  return range(features.starts.length - 1).map((row) => {
    const values = new Float64Array(features.columns);
    features.addSum(values, [row], [1], false);
    return [...values];
  });
}

test.each([
  [
    ['63', '7.0', '1,5', '90+', ''],
    [63, 7, 1.5, '90+', ''],
  ],
  [
    ['1,200', '950', '12,000.5'],
    [1200, 950, 12000.5],
  ],
  [
    ['F', 'f', 'Male'],
    ['f', 'f', 'male'],
  ],
  [
    ['02139', '94110'],
    ['02139', '94110'],
  ],
  [
    ['1970-01-03', '1970-01-11 08:00:00'],
    [2, 10],
  ],
  [
    ['52.000', '950', '1.200,5'],
    [52000, 950, 1200.5],
  ],
  [
    ['52\u00a0000', '６３', 'NA'],
    [52000, 63, ''],
  ],
])('the cells %j are read as %j', (cells, values) => {
  expect(readCells(cells, 'x')).toEqual(values);
});

test('dates in a doubtful order are refused, and not taken for categories', () => {
  expect(() => readCells(['01/02/1950'], 'born')).toThrow('"born" has dates such as "01/02/1950"');
});

test('a number is a line and a spline from the training rows, and a gap is a category', () => {
  const values = [10, 30, 15, 99, ''];
  expect(denseRows(covariateFeatures([{ name: 'age', values }], [0, 1]))).toEqual([
    [-1, 1, 0, 0],
    [1, 0, 1, 0],
    [-0.5, 0.75, 0.25, 0],
    [1, 0, 1, 0],
    [0, 0, 0, 1],
  ]);
});

test("a row has each of its codes' groups once, and a short code takes the commonest group below it", () => {
  const of = { '428.0': 'heart', '428.1': 'heart', '428.9': 'other', '401.9': 'pressure' };
  const groups = new Map(Object.entries(of).map(([code, id]) => [`ICD9CM:${code}`, new Set([id])]));
  const concepts = ['428.0', '428.1', '428', '401.9/primary', '250.00'].map((code) => `ICD9CM:${code}`);
  const codes = new SparseFeatures(5, [0, 2, 3, 5], range(5));
  expect(denseRows(groupFeatures({ codes, concepts, windows: 1 }, groups, console))).toEqual([
    [1, 0],
    [1, 0],
    [0, 1],
  ]);
});
