import { Random, vectorAt } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { embeddingOf, randomEmbedding } from '../reading.fixtures.js';
import { cosine } from './cosine.js';
import { nearestNeighbours } from './nearest-neighbours.js';
import { searchShifted } from './shifted-search.js';

const kernels = createKernels({ threads: 1 });
const ranked = (embedding, vector, rows = [...embedding.keys.keys()]) =>
  rows
    .map((row) => ({ row, similarity: cosine(vector, vectorAt(embedding, row)) }))
    .sort((a, b) => b.similarity - a.similarity)
    .map(({ row }) => row);

test('neighbours are those of a plain sort, across blocks of queries', async () => {
  const embedding = randomEmbedding(4200, 7, new Random(1));
  const candidates = [...embedding.keys.keys()].filter((row) => row % 50 === 0);
  const found = await nearestNeighbours(embedding, { k: 5, candidates }, kernels);
  for (const query of [0, 1, 4095, 4096, 4100, 4179, 4181, 4199]) {
    const others = candidates.filter((row) => row !== query);
    expect([...found[query].rows]).toEqual(ranked(embedding, vectorAt(embedding, query), others).slice(0, 5));
  }
});

test('a copy of the query is its neighbour, and a zero vector is nobody’s', async () => {
  const found = await nearestNeighbours(
    embeddingOf({ a: [1, 0], b: [2, 0], c: [0, 0], d: [-1, 0] }),
    { k: 9 },
    kernels,
  );
  expect(found.slice(0, 3).map(({ rows }) => [...rows])).toEqual([[1, 3], [0, 3], []]);
  expect([...found[0].similarities]).toEqual([1, -1]);
  expect((await nearestNeighbours(embeddingOf({ a: [0] }), { k: 1 }, kernels))[0].rows).toHaveLength(0);
});

test.each([
  [3, 2100],
  [2100, 3],
])('%i queries under %i shifts hit as a search from each sum does', async (queryCount, shiftCount) => {
  const random = new Random(2);
  const embedding = randomEmbedding(20, 4, random);
  const queries = Array.from({ length: queryCount }, () => ({
    row: random.below(20),
    targets: [random.below(10), 10 + random.below(10)],
  }));
  const shifts = Array.from({ length: shiftCount }, () => ({ from: random.below(20), to: random.below(20) }));
  const expected = { hitsByQuery: new Uint32Array(queryCount), hitsByShift: new Uint32Array(shiftCount) };
  queries.forEach(({ row, targets }, query) =>
    shifts.forEach(({ from, to }, shift) => {
      const sum = vectorAt(embedding, row).map(
        (value, at) => value - vectorAt(embedding, from)[at] + vectorAt(embedding, to)[at],
      );
      const hit = Number(
        ranked(embedding, sum)
          .slice(0, 3)
          .some((found) => targets.includes(found)),
      );
      expected.hitsByQuery[query] += hit;
      expected.hitsByShift[shift] += hit;
    }),
  );
  expect(await searchShifted(embedding, { queries, shifts, places: 3 }, kernels)).toEqual(expected);
});
