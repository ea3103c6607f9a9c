import { expect, test } from 'vitest';
import { openWorkspace, randomMatrix } from './workspace.fixtures.js';

test.each([3, 16, 301])('ranking sums of %i columns agrees with a plain loop', async (columns) => {
  const workspace = openWorkspace();
  const [a, b] = [randomMatrix(workspace, 9, columns, 1), randomMatrix(workspace, 21, columns, 2)];
  const wanted = Array.from({ length: 9 }, (_, i) => (i === 4 ? [] : [i % columns, columns - 1]));
  const rowStarts = workspace.uint32([0, 2, 4, 6, 8, 8, 10, 12, 14, 16]);
  const places = Math.ceil(columns / 4);
  const found = workspace.uint32(9 * 21);
  await workspace.rankSums(found, a, b, { rowStarts, columns: workspace.uint32(wanted.flat()) }, places);

  const expected = Array.from(found, (_, pair) => {
    const [i, j] = [Math.floor(pair / 21), pair % 21];
    const sums = new Float32Array(columns).map((_, c) => a.data[i * columns + c] + b.data[j * columns + c]);
    return Number(wanted[i].some((c) => sums.filter((sum) => sum >= sums[c]).length <= places));
  });
  expect([...found]).toEqual(expected);
  expect(new Set(expected)).toEqual(new Set([0, 1]));
});
