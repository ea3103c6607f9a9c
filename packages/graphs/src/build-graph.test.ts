import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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
  const size = 20_000;
  const star = Array.from({ length: size - 1 }, (_, id) => [id, size - 1, id + 1]);
  const keys = Array.from({ length: size }, (_, id) => `k${id}`);
  const { rowStarts, counts } = await buildGraph(vocabularyOf(keys), [batchOf(star)], { scratch });
  expect([...counts.subarray(rowStarts[size - 1])]).toEqual(star.map((pair) => pair[2]));
  expect(readdirSync(scratch)).toEqual([]);
});
