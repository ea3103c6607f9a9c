import { createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { range } from '../patients.fixtures.js';
import { withEase } from './ease.js';

/** What each concept adds to the others, where a and b share 100 bags, and b and c 50. */
async function weightsAmong(others: number) {
  const keys = ['a', 'b', 'c', ...range(others).map(String)];
  const graph = {
    vocabulary: { keys, counts: [300, 200, 100, ...range(others).map(() => 1000)] },
    rowStarts: [0, 1, 3, 4, ...range(others).map(() => 4)],
    columns: [1, 0, 2, 1],
    counts: [100, 100, 50, 50],
  };
  const weights = [];
  const services = { kernels: createKernels({ threads: 1 }), signal: new AbortController().signal };
  const queries = range(3).map((given) => ({ context: [given], target: -1 }));
  await withEase(graph, keys, services, (ease) =>
    ease.each(queries, (_, values) => weights.push([...values.subarray(0, 3)])),
  );
  return weights;
}

// Each column is a ridge regression on the other two, solved on paper with 100 added to the diagonal.
const exact = [
  [0, 1 / 4, -1 / 22],
  [8 / 23, 0, 2 / 11],
  [-2 / 23, 1 / 4, 0],
];

test.each([
  ['all are inverted', 0],
  ['the rarest is regressed on the commonest', 382],
])('the weights are those of a ridge regression when %s', async (_, others) => {
  const digits = others === 0 ? 5 : 1;
  expect(await weightsAmong(others)).toEqual(
    exact.map((row) => row.map((weight) => expect.closeTo(weight, digits))),
  );
});
