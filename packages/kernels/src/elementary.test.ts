import { expect, test } from 'vitest';
import { exp, log, pow } from './elementary.js';

test('log, exp and pow agree with Math to the last bit or two', () => {
  for (const x of [1e-300, 1e-9, 0.3, 1.0001, 2, 77.7, 700]) {
    expect(log(x) / Math.log(x)).toBeCloseTo(1, 14);
    expect(exp(x) / Math.exp(x)).toBeCloseTo(1, 14);
    expect(pow(x, 0.75) / x ** 0.75).toBeCloseTo(1, 14);
  }
});

test('exact and limiting values', () => {
  expect([...Float64Array.of(1, 0, -1).map(log)]).toEqual([0, -Infinity, NaN]);
  expect([exp(0), exp(-Infinity), pow(16, 0.75), pow(0, 0), pow(0, 0.5)]).toEqual([1, 0, 8, 1, 0]);
});
