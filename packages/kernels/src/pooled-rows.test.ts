import { expect, test } from 'vitest';
import { PooledRows } from './pooled-rows.js';
import { noise } from './workspace.fixtures.js';

test('sums and extremes equal a plain loop, whatever was pooled before', () => {
  const values = noise(5 * 7, 1);
  const pooled = new PooledRows(values, 5, 7);
  for (const rows of [[4, 0, 2], [3]]) {
    const columns = Array.from({ length: 7 }, (_, column) => rows.map((row) => values[7 * row + column]));
    const weights = rows.map((row) => 1 / (row + 3));
    const { max, min } = pooled.extremes(rows);
    expect([[...max], [...min]]).toEqual(
      [Math.max, Math.min].map((end) => columns.map((own) => end(...own))),
    );
    expect([...pooled.sum(rows, weights)]).toEqual(
      columns.map((own) => own.reduce((sum, value, at) => sum + weights[at] * value, 0)),
    );
  }
});
