import { expect, test } from 'vitest';
import { InvertedIndex } from './inverted-index.js';
import { noise, openWorkspace } from './workspace.fixtures.js';

const [height, width] = [500, 400];
/** Every row has column 0 or 1, and five rarer ones. */
const rows = Array.from({ length: height }, (_, row) => {
  const columns = [
    ...new Set([
      row % 2,
      ...Array.from(noise(5, row + 1), (value) => 2 + Math.floor((value + 0.5) * (width - 2))),
    ]),
  ];
  const values = Array.from(noise(columns.length, row + 1000), (value, at) => (at === 0 ? 0.3 : value + 1));
  return { columns, values: values.map((value) => value / Math.hypot(...values)) };
});
let end = 0;
const matrix = {
  rowStarts: Uint32Array.from([0, ...rows.map(({ columns }) => (end += columns.length))]),
  columns: Uint32Array.from(rows.flatMap(({ columns }) => columns)),
  values: Float32Array.from(rows.flatMap(({ values }) => values)),
};
const cosine = (a, b) =>
  a.columns.reduce((sum, column, at) => sum + a.values[at] * (b.values[b.columns.indexOf(column)] ?? 0), 0);

test.each([10_000, 400, 100])(
  'finds the nearest rows as a plain loop does, reading %d postings',
  (budget) => {
    const index = new InvertedIndex(openWorkspace(), matrix, width);
    for (const query of rows.slice(0, 20)) {
      const found = index.nearest(query.columns, query.values, 5, budget);
      const expected = rows.map((row) => cosine(query, row));
      const cosines = [...found.cosines.subarray(0, found.count)];
      cosines.forEach((value, at) => expect(value).toBeCloseTo(expected[found.rows[at]], 5));
      expect(cosines.sort()).toEqual(
        expected
          .sort((a, b) => a - b)
          .slice(-5)
          .map((value) => expect.closeTo(value, 3)),
      );
    }
  },
);

test('selects only positive cosines, the first of those that tie, and nothing past the count', () => {
  const workspace = openWorkspace();
  const cosines = workspace.float32([0.5, -0.9, 0, 0.5, 0.5, 1, 0.9]);
  const positions = workspace.uint32(7);
  const select = (k) => [...positions.subarray(0, workspace.selectLargest(positions, cosines, 6, k))];
  expect([select(1), select(3), select(9)]).toEqual([[5], [0, 3, 5], [0, 3, 4, 5]]);
});
