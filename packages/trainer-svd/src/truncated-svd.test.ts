import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { openWorkspace } from '../../kernels/src/workspace.fixtures.js';
import { svdBytes, truncatedSvd, weighByPower } from './truncated-svd.js';

const size = 400;
const rank = 40;

/** A diagonal matrix, whose singular values are the sizes of its entries. */
function factorise(entry) {
  const workspace = openWorkspace({ bytes: svdBytes(size, rank) });
  const places = Array.from({ length: size }, (_, place) => place);
  const matrix = {
    rowStarts: workspace.uint32([...places, size]),
    columns: workspace.uint32(places),
    values: workspace.float32(places.map(entry)),
  };
  return truncatedSvd(workspace, { matrix, transpose: matrix }, { rank, random: new Random(1) });
}

test.each([
  ['fall slowly', (place) => (1 + place) ** -0.25],
  ['fall a thousandfold', (place) => 1000 ** (-place / rank)],
  ['have one far above the rest', (place) => (place === 0 ? 1000 : (1 + place) ** -0.5)],
  ['come in pairs of opposite sign', (place) => (-1) ** place / (1 + (place >> 1))],
  ['are all equal', () => 3],
])('finds to 1%% singular values that %s', async (_, entry) => {
  const { singularValues } = await factorise(entry);
  const errors = singularValues.map((value, place) => Math.abs(value / Math.abs(entry(place)) - 1));
  expect(Math.max(...errors)).toBeLessThan(0.01);
});

test('leaves zeros in the columns beyond the rank of the matrix', async () => {
  const { data } = weighByPower(await factorise((place) => Math.max(0, 3 - place)), 0);
  data.forEach((value, at) => {
    const [row, column] = [Math.floor(at / rank), at % rank];
    if (Math.abs(Math.abs(value) - Number(row === column && row < 3)) > 1e-3)
      expect.fail(`${value} at ${row}, ${column}`);
  });
});
