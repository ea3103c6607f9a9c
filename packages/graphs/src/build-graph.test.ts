import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { buildGraph } from './build-graph.js';
import { entriesOf } from './counting.fixtures.js';

const scratch = mkdtempSync(join(tmpdir(), 'medvec-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const vocabularyOf = (keys) => ({ keys, counts: new Float64Array(keys.length) });
const batchOf = (pairs) => [0, 1, 2].map((column) => pairs.map((pair) => pair[column]));
const build = (...pairs) => buildGraph(vocabularyOf(['a', 'b', 'c']), [batchOf(pairs)], { scratch });

test('mirrors pairs, counts a repeated one once, and drops zeros and the diagonal', async () => {
  const graph = await build([2, 0, 2 ** 40 + 1], [0, 1, 3], [1, 0, 3], [1, 1, 9], [1, 2, 0]);
  expect(entriesOf(graph).map(String)).toEqual(['0,1,3', '0,2,1099511627777', '1,0,3', '2,0,1099511627777']);
});

test.each([4, 0])('refuses a pair listed as 3 and as %d', async (count) => {
  await expect(build([0, 1, 3], [1, 0, count])).rejects.toThrow(
    'a and b are listed with two different counts',
  );
});

test('loses no pair on the way through the disk, and leaves no file', async () => {
  const size = 140_000;
  const star = Array.from({ length: size - 1 }, (_, id) => [id, size - 1, id + 1]);
  const keys = Array.from({ length: size }, (_, id) => `k${id}`);
  const { rowStarts, counts } = await buildGraph(vocabularyOf(keys), [batchOf(star)], { scratch });
  expect(counts.subarray(rowStarts[size - 1]).join()).toBe(star.map((pair) => pair[2]).join());
  expect(readdirSync(scratch)).toEqual([]);
});

test('agrees with a map of the pairs, whatever their order, direction and repeats', async () => {
  const size = 2500;
  const vocabulary = vocabularyOf(Array.from({ length: size }, (_, id) => `k${id}`));
  const id = fc.oneof(fc.nat(4), fc.nat(size - 1));
  const agrees = fc.asyncProperty(
    fc.array(fc.tuple(id, id), { maxLength: 80, size: 'max' }),
    async (ends) => {
      const pairs = ends.map(([a, b]) => [a, b, (a + b) % 5]);
      const both = pairs
        .filter(([a, b, count]) => a !== b && count > 0)
        .flatMap(([a, b, count]) => [
          [a, b, count],
          [b, a, count],
        ]);
      const expected = [...new Map(both.map((entry) => [String(entry), entry])).values()];
      expected.sort((x, y) => x[0] - y[0] || x[1] - y[1]);
      expect(entriesOf(await buildGraph(vocabulary, [batchOf(pairs)], { scratch }))).toEqual(expected);
    },
  );
  await fc.assert(agrees, { seed: 1, numRuns: 25 });
});

test('mirrors a graph that is written in several bands', async () => {
  const size = 1100;
  const ids = Array.from({ length: size }, (_, id) => id);
  const rows = ids.map((a) => [ids.map(() => a), ids, ids.map((b) => 1 + a * b)]);
  const { columns, counts } = await buildGraph(vocabularyOf(ids.map(String)), rows, { scratch });
  expect(columns.length).toBe(size * (size - 1));
  const isWrong = (column, at) => {
    const [row, place] = [Math.floor(at / (size - 1)), at % (size - 1)];
    return column !== place + Number(place >= row) || counts[at] !== 1 + row * column;
  };
  expect(columns.findIndex(isWrong)).toBe(-1);
});
