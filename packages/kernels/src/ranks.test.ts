import { expect, test } from 'vitest';
import { rankAmong } from './ranks.js';
import { noise, openWorkspace } from './workspace.fixtures.js';

test('ranks equal those of a stable sort, without the candidates that are NaN', () => {
  const workspace = openWorkspace();
  const [similarities, prior] = [1, 2].map((seed) =>
    workspace.float32(noise(23, seed).map((value) => Math.round(4 * value))),
  );
  similarities[5] = similarities[22] = NaN;
  const scoreOf = (row) => 2 * similarities[row] + prior[row];
  const order = [...prior.keys()]
    .filter((row) => !isNaN(scoreOf(row)))
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  const ranks = order.map((row) => rankAmong(workspace, row, similarities, { weight: 2, prior }));
  expect(ranks).toEqual(order.map((_, place) => place + 1));
});
