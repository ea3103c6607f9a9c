import { expect, test } from 'vitest';
import { ChosenRows } from './chosen-rows.js';
import { largestGap, noise, openWorkspace } from './workspace.fixtures.js';

test('products with chosen rows equal a plain loop, and are the same on any number of threads', async () => {
  const [size, columns] = [9_000, 70];
  const values = noise(size * columns, 1);
  const rows = Uint32Array.from({ length: 8_003 }, (_, place) => (place * 7) % size);
  const [vector, scales] = [noise(columns, 2), noise(rows.length, 3)].map((own) => Float64Array.from(own));
  async function productsOn(threads) {
    const chosen = new ChosenRows(openWorkspace({ threads }), size, columns);
    for (let row = 0; row < size; row++)
      chosen.matrix.data.set(values.subarray(row * columns, (row + 1) * columns), row * chosen.matrix.stride);
    const out = [rows.length, columns, columns].map((length) => new Float64Array(length));
    await chosen.addDots(out[0], rows, vector);
    await chosen.addSum(out[1], rows, scales);
    await chosen.addSum(out[2], rows, scales, true);
    return out;
  }
  const expected = [rows.length, columns, columns].map((length) => new Float64Array(length));
  rows.forEach((row, place) =>
    values.subarray(row * columns, (row + 1) * columns).forEach((value, column) => {
      expected[0][place] += value * vector[column];
      expected[1][column] += value * scales[place];
      expected[2][column] += value * value * scales[place];
    }),
  );
  const alone = await productsOn(1);
  alone.forEach((own, at) => expect(largestGap(own, expected[at])).toBeLessThan(1e-4));
  expect(await productsOn(2)).toEqual(alone);
});
