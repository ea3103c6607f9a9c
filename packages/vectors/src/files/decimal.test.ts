import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decimalBytes, parseDecimal, parseDecimals, shortened, writeDecimal } from './decimal.js';

function written(value) {
  const bytes = Buffer.alloc(decimalBytes);
  return bytes.toString('latin1', 0, writeDecimal(Math.fround(value), bytes, 0));
}

test('short numbers are written as people write them', () => {
  expect([0.1, -2.5, 0, -0, 100, 0.00025, 123456].map(written).join(' ')).toBe(
    '0.1 -2.5 0 -0 100 0.00025 123456',
  );
});

test('every float32 is read back exactly', () => {
  const usual = fc.integer().map((whole) => Math.fround(whole / 3e8));
  fc.assert(
    fc.property(fc.oneof(usual, fc.float({ noNaN: true, noDefaultInfinity: true })), (value) => {
      const text = written(value);
      return (
        Object.is(Math.fround(Number(text)), value) &&
        Object.is(parseDecimal(text), Number(text)) &&
        shortened(value) === Number(text)
      );
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('only decimal numbers are read', () => {
  expect(['+.5', '1E-3', '7.', '0.12345678901234567'].map((text) => parseDecimal(text))).toEqual([
    0.5, 0.001, 7, 0.12345678901234566,
  ]);
  for (const text of ['', '-', '.', '1.2.3', '0x10', 'Infinity', '1,5']) expect(parseDecimal(text)).toBeNaN();
});

test('a row of numbers is read as each is alone, or refused', () => {
  const word = fc.oneof(
    fc.double({ min: -9, max: 9, noNaN: true }).chain((value) => fc.nat(17).map((n) => value.toFixed(n))),
    fc.string({ unit: fc.constantFrom(...'0019-.+e\tİ−'), maxLength: 5 }),
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      const [row, expected] = [new Float32Array(3), Float32Array.from(words, parseDecimal)];
      const isRead = parseDecimals(words.join(' '), row);
      expect(isRead).toBe(words.length === 3 && expected.every(Number.isFinite));
      if (isRead) expect(row).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
