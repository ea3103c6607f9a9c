import { Random } from '@medvec/core';
import { Design, SparseFeatures } from '@medvec/sdk/unstable';
import { expect, test } from 'vitest';
import { range } from '../patients.fixtures.js';
import { fitTuned } from './tuning.js';

/** The largest weight of five columns, of which the first has this true weight. */
async function largestWeight(strength) {
  const random = new Random('tuning');
  const values = range(2000).map(() => 2 * random.float() - 1);
  const rows = Uint32Array.from(range(400));
  const starts = range(401).map((row) => 5 * row);
  const design = new Design([
    new SparseFeatures(
      5,
      starts,
      values.map((_, at) => at % 5),
      values,
    ),
  ]);
  const outcomes = Uint8Array.from(rows, (row) =>
    Number(random.float() < 1 / (1 + Math.exp(-strength * values[5 * row]))),
  );
  const { weights } = await fitTuned(
    { design, outcomes, rows },
    { owners: rows, signal: new AbortController().signal },
  );
  return Math.max(...weights.slice(0, 5).map(Math.abs));
}

test('tuning keeps a strong signal, and shrinks noise away', async () => {
  expect(await largestWeight(6)).toBeGreaterThan(4.5);
  expect(await largestWeight(0)).toBeLessThan(0.15);
});
