import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDecimal, parseDecimals } from './decimal.js';

test('a number is read as the language reads it', () => {
  const texts = fc.double({ noNaN: true, noDefaultInfinity: true }).map(String);
  fc.assert(
    fc.property(texts, (text) => Object.is(parseDecimal(text), Number(text))),
    { seed: 1, numRuns: 1000 },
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
