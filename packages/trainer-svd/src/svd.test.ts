import { vectorAt } from '@medvec/core';
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { entriesOf } from '../../graphs/src/counting.fixtures.js';
import { svd } from './svd.js';
import { sourceOf, topicBags, train } from './training.fixtures.js';

test('one pair has a PMI of ln 2', async () => {
  // The matrix is ln 2 off the diagonal, so U · S has rows of that length.
  const embedding = await train(svd, [sourceOf([['a', 'b']])], { dimensions: 2, power: 1 });
  expect(Math.hypot(...vectorAt(embedding, 0))).toBeCloseTo(Math.LN2, 6);
});

test.each([
  { shift: 1, smoothing: 1, power: 0.5 },
  { shift: 2, smoothing: 0.75, power: 1 },
  { shift: 0.5, smoothing: 0, power: 0 },
])('agrees with a dense SVD of the formula at %o', async ({ shift, smoothing, power }) => {
  const source = sourceOf(topicBags({ topics: 8 }));
  const counts = new Matrix(64, 64);
  for (const [a, b, count] of entriesOf(await source.graph({ per: 'bin' }))) counts.set(a, b, count);
  const totals = counts.sum('row');
  const smoothed = totals.reduce((sum, total) => sum + total ** smoothing, 0);
  const pmi = counts
    .to2DArray()
    .map((row, a) =>
      row.map((count, b) =>
        Math.max(0, Math.log((count * smoothed) / (totals[a] * totals[b] ** smoothing) / shift)),
      ),
    );
  const { leftSingularVectors, diagonal } = new SingularValueDecomposition(pmi);
  const expected = leftSingularVectors
    .subMatrix(0, 63, 0, 7)
    .mulRowVector(diagonal.slice(0, 8).map((value) => value ** power));

  const { vectors } = await train(svd, [source], { dimensions: 8, shift, smoothing, power });
  // Signs are arbitrary, so compare the dot products.
  const [ours, theirs] = [Matrix.from1DArray(64, 8, vectors.data), expected].map((rows) =>
    rows.mmul(rows.transpose()),
  );
  expect(Matrix.sub(ours, theirs).norm() / theirs.norm()).toBeLessThan(1e-3);
});

test('says to lower a shift that leaves nothing', async () => {
  await expect(train(svd, [sourceOf([['a', 'b']])], { dimensions: 2, shift: 3 })).rejects.toMatchObject({
    message: expect.stringContaining('Lower shift'),
    option: ['shift'],
  });
});
