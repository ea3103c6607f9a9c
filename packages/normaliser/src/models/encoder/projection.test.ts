import { Random } from '@medvec/core';
import { asMatrix, createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { inverseCholesky, learnProjection, projector } from './projection.js';

test('inverts a Cholesky factor as worked out on paper', () => {
  // The factor's rows are (2, 0, 0), (1, 1, 0) and (0, 2, 4).
  expect([...inverseCholesky(Float64Array.of(4, 2, 0, 2, 2, 2, 0, 2, 20), 3)]).toEqual([
    0.5, 0, 0, -0.5, 1, 0, 0.25, -0.5, 0.25,
  ]);
});

test('shrinks the direction in which the texts of one concept differ', async () => {
  const services = {
    lastingWorkspace: (bytes) => createKernels({ threads: 1 }).workspace(bytes),
    each: async (_, items, use) => items.forEach(use),
  };
  const [random, size, texts] = [new Random(1), 16, Uint32Array.from(Array(200).keys())];
  // The first dimension tells the two concepts apart, and the second is noise.
  const vector = (concept, noise) => [concept - 0.5, noise, ...Array(size - 2).fill(0)];
  const vectors = Float32Array.from([...texts].flatMap((text) => vector(text % 2, 4 * random.float() - 2)));
  const projection = await learnProjection(
    asMatrix(vectors, 200, size),
    [{ texts, classes: texts.map((text) => text % 2) }],
    services,
  );
  const asked = Float32Array.from([...vector(0, 1), ...vector(0, -1), ...vector(1, 1)]);
  const withFirst = (row) => asked[0] * asked[row * size] + asked[1] * asked[row * size + 1];
  expect(withFirst(1)).toBeLessThan(withFirst(2));
  projector(projection, services)(asked);
  expect(withFirst(1)).toBeGreaterThan(withFirst(2));
  expect(withFirst(0)).toBeCloseTo(1, 5);
});
