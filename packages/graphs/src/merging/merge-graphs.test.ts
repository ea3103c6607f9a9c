import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { combineGraphs } from '../combine-graphs.js';
import { countCooccurrences } from '../count-cooccurrences.js';
import { corpusOf } from '../counting.fixtures.js';
import { mergeGraphs } from './merge-graphs.js';

const keys = ['D:a', 'D:b', 'D:c', 'D:d', 'R:x'];
const graphOf = (bags) => {
  const counts = Float64Array.from(keys, (_, id) => bags.filter((bag) => bag.includes(id)).length);
  return countCooccurrences({ ...corpusOf(keys, [[bags]]), vocabulary: { keys, counts } }, { per: 'bin' });
};
const times = (count, ...bags) => Array.from({ length: count }, () => bags).flat();
const merge = (graphs, weights = []) =>
  mergeGraphs(graphs.map((graph, at) => ({ graph: async () => graph, weight: weights[at] ?? 1 })));

function countOf({ vocabulary, rowStarts, columns, counts }, a, b) {
  const [row, column] = [a, b].map((key) => vocabulary.keys.indexOf(key));
  return counts[columns.subarray(0, rowStarts[row + 1]).indexOf(column, rowStarts[row])];
}

test('a tenth of a data set and the rest add up to the whole, and one source is itself', async () => {
  const random = new Random('parts');
  const bags = Array.from({ length: 3000 }, () =>
    random.shuffle([0, 1, 2, 3, 4]).slice(0, 2 + random.below(2)),
  );
  const [whole, ...parts] = await Promise.all([bags, bags.slice(0, 300), bags.slice(300)].map(graphOf));
  const [merged, sum] = [
    await merge(parts),
    await combineGraphs(parts.map((graph) => ({ graph, weight: 1 }))),
  ];
  expect(merged).toEqual(sum);
  expect(countOf(merged, 'D:a', 'R:x')).toBe(countOf(whole, 'D:a', 'R:x'));
  expect(await merge([whole], [3])).toBe(whole);
});

test('an unlike source nine times as large has little more weight, unless it is given more', async () => {
  const parts = [await graphOf(times(180, [0, 1], [2, 3])), await graphOf(times(1620, [0, 2], [1, 3]))];
  const ratio = (graph) => countOf(graph, 'D:a', 'D:c') / countOf(graph, 'D:a', 'D:b');
  const even = 1620 / 1640 / (180 / 200);
  expect(ratio(await merge(parts))).toBeCloseTo(even, 9);
  expect(ratio(await merge(parts.toReversed()))).toBeCloseTo(even, 9);
  expect(ratio(await merge(parts, [1, 2]))).toBeCloseTo(2 * even, 9);
});

test('pairs with a system that one source lacks keep the share that they have in the other', async () => {
  const merged = await merge([await graphOf(times(100, [0, 1, 4])), await graphOf(times(300, [0, 1]))]);
  expect([countOf(merged, 'D:a', 'D:b'), countOf(merged, 'D:a', 'R:x')]).toEqual([400, 400]);
});
