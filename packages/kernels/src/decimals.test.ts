import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decimalBytes, writeDecimals } from './decimals.js';

function written(values) {
  const bytes = Buffer.alloc(decimalBytes * values.length);
  return bytes
    .toString('latin1', 0, writeDecimals(Float32Array.from(values), 32, bytes, 0))
    .split(' ')
    .slice(0, -1);
}

test('short numbers are written as people write them, and NaN not at all', () => {
  expect(written([0.1, -2.5, 0, -0, 100, NaN, 0.00025, 123456, 0.01, 999999.94]).join(' ')).toBe(
    '0.1 -2.5 0 -0 100  0.00025 123456 0.01 999999.94',
  );
});

test('every float32 is read back exactly, in no more digits than it needs beyond six', () => {
  const usual = fc
    .tuple(fc.integer(), fc.integer({ min: 3, max: 15 }))
    .map(([whole, power]) => whole / 10 ** power);
  const powers = Array.from({ length: 14 }, (_, at) => 10 ** (at - 6));
  const values = [
    ...fc.sample(fc.oneof(usual, fc.float({ noNaN: true, noDefaultInfinity: true })), {
      seed: 1,
      numRuns: 20_000,
    }),
    ...powers.flatMap((power) => [-2, -1, 0, 1, 2].map((steps) => power * (1 + steps * 2 ** -24))),
  ].map(Math.fround);
  const texts = written(values);
  expect(texts.map((text) => Math.fround(Number(text)))).toEqual(values);
  const fewest = (value) =>
    [6, 7, 8, 9].find((digits) => Math.fround(Number(value.toPrecision(digits))) === value);
  const isLong = (text, at) =>
    !text.includes('e') && text.replace(/^[-0.]+|\./g, '').length > fewest(values[at]);
  expect(texts.filter(isLong)).toEqual([]);
  expect(texts.filter((text) => /^-?0\d/.test(text))).toEqual([]);
});
