import { createEmbedding, Random, selectKeys, vectorAt } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { Matrix, QrDecomposition } from 'ml-matrix';
import { afterAll, expect, test } from 'vitest';
import { embeddingOf, randomEmbedding } from '../reading.fixtures.js';
import { cosine } from '../search/cosine.js';
import { alignEmbedding } from './align-embedding.js';
import { measureDrift } from './drift.js';

const kernels = createKernels({ threads: 1 });
afterAll(() => kernels.close());
const random = new Random('comparing');
const original = randomEmbedding(300, 12, random);

/** The same vectors, turned into a space of at least as many dimensions. */
function turned({ keys, vectors }, dimensions = 12) {
  const rotation = new QrDecomposition(Matrix.rand(dimensions, 12, { random: () => random.float() - 0.5 }));
  const rows = Matrix.from1DArray(keys.length, 12, [...vectors.data]).mmul(
    rotation.orthogonalMatrix.transpose(),
  );
  return createEmbedding(keys, Float32Array.from(rows.to1DArray()), dimensions);
}

async function align(from, to) {
  const warnings = [];
  return {
    ...(await alignEmbedding(from, to, { kernels, log: { warn: (text) => warnings.push(String(text)) } })),
    warnings,
  };
}

test.each([12, 17])(
  'a copy rotated into %i dimensions is aligned exactly, with its unshared keys',
  async (size) => {
    const copy = turned(original, size);
    for (const [from, to] of [
      [copy, original],
      [original, copy],
    ]) {
      const { embedding, aligned } = await align(from, selectKeys(to, to.keys.slice(100).reverse()));
      const errors = embedding.vectors.data.map((value, at) => Math.abs(value - to.vectors.data[at]));
      expect(Math.max(...errors)).toBeLessThan(1e-5);
      expect(aligned).toEqual({ shared: 200, heldOut: 40, cosine: expect.closeTo(1, 6), top10: 1 });
    }
  },
);

test('unrelated spaces do not seem to fit, though the keys that were fitted do', async () => {
  const [a, b] = [0, 1].map(() => randomEmbedding(60, 64, random));
  const { embedding, aligned, warnings } = await align(a, b);
  expect(cosine(vectorAt(embedding, 0), vectorAt(b, 0))).toBeGreaterThan(0.6);
  expect(Math.abs(aligned.cosine)).toBeLessThan(0.15);
  expect(aligned.top10).toBeLessThan(0.5);
  expect(warnings).toEqual([expect.stringContaining('too few to fix a rotation')]);
});

test('embeddings with no key in common are refused, with a sample of each', async () => {
  await expect(align(original, embeddingOf({ a: [1], b: [2] }))).rejects.toThrow(
    /0 of 300 keys.*k0, .* a, b/,
  );
});

test('nothing drifts in a rotated copy but two concepts that have changed places', async () => {
  const keys = original.keys.with(5, 'k9').with(9, 'k5');
  const drifts = await measureDrift(original, turned({ ...original, keys }), {}, kernels);
  expect(drifts.slice(0, 2).map(({ key }) => key)).toEqual(expect.arrayContaining(['k5', 'k9']));
  const others = drifts
    .slice(2)
    .flatMap(({ lost, gained }) => (lost.length > 0 ? [[...lost, ...gained]] : []));
  expect(others.every((changed) => changed.includes('k5') || changed.includes('k9'))).toBe(true);
});

test('the change is the cosine given up by taking the other neighbours', async () => {
  const first = embeddingOf({ a: [1, 0], b: [4, 3], c: [0, 1] });
  const second = embeddingOf({ a: [1, 0], b: [0, 1], c: [3, 4] });
  const drifts = await measureDrift(first, second, { neighbours: 1 }, kernels);
  expect(drifts[0]).toMatchObject({ key: 'a', change: expect.closeTo(0.7, 6), lost: ['b'], gained: ['c'] });
});

test('a common concept that moved comes before rare ones that all moved as far', async () => {
  const counts = Float64Array.from(original.keys, (_, row) => (row < 100 ? 5 : 500));
  const second = { ...selectKeys(original, original.keys), counts };
  second.vectors.data.set(randomEmbedding(101, 12, random).vectors.data);
  expect((await measureDrift(original, second, {}, kernels))[0].key).toBe('k100');
});
