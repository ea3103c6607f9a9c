import { createEmbedding, Random } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { nearestInGroups } from './nearest-in-groups.js';
import { nearestNeighbours } from './nearest-neighbours.js';

test('it gives what a search of each group does, with ties, zero vectors, and groups that are small or empty', async () => {
  const [size, dimensions, k, groups] = [700, 5, 4, 4];
  const random = new Random(1);
  const values = new Float32Array(size * dimensions).map(() => random.below(3) - 1);
  const embedding = createEmbedding(
    Array.from({ length: size }, (_, row) => `X:${row}`),
    values,
    dimensions,
  );
  const rows = random.shuffle([...embedding.keys.keys()]).slice(0, 650);
  const groupOf = rows.map((_, member) => (member < 3 ? 1 : 3 * (member % 2)));
  const kernels = createKernels({ threads: 2 });
  const { members, similarities } = await nearestInGroups(embedding, { k, rows, groupOf, groups }, kernels);

  for (let group = 0; group < groups; group++) {
    const candidates = rows.filter((_, member) => groupOf[member] === group);
    const expected = await nearestNeighbours(embedding, { k, queries: rows, candidates }, kernels);
    const found = rows.map((_, member) => {
      const first = (member * groups + group) * k;
      const own = [...members.subarray(first, first + k)].filter((other) => other >= 0);
      return [own.map((other) => rows[other]), [...similarities.subarray(first, first + own.length)]];
    });
    expect(found).toEqual(expected.map((nearest) => [[...nearest.rows], [...nearest.similarities]]));
  }
});
