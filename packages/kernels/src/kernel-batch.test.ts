import { expect, test } from 'vitest';
import { kernelBatch } from './kernel-batch.js';
import { largestGap, noise, openWorkspace, randomMatrix } from './workspace.fixtures.js';

const { size, decide, measure } = kernelBatch;

test('sums coefficients as a plain loop does', () => {
  const workspace = openWorkspace();
  const [texts, classes, room] = [37, 5, 3];
  const cosines = randomMatrix(workspace, size, texts + 2, 1);
  const coefficients = {
    counts: workspace.uint32(texts).fill(room).fill(0, 4, 6).fill(1, 9, 20),
    classes: workspace.uint32(noise(texts * room, 2).map((value) => (value + 0.5) * classes)),
    weights: workspace.float32(noise(texts * room, 3)),
  };
  const sums = randomMatrix(workspace, classes, size, 4);
  decide(workspace, sums, cosines, coefficients, { linear: 1, square: 2, cube: 3 });

  const expected = new Float64Array(classes * size);
  for (let query = 0; query < size; query++) {
    coefficients.counts.forEach((count, text) => {
      const c = Math.max(0, cosines.data[query * cosines.stride + text]);
      for (let slot = text * room; slot < text * room + count; slot++) {
        expected[coefficients.classes[slot] * size + query] +=
          coefficients.weights[slot] * (c + 2 * c ** 2 + 3 * c ** 3);
      }
    });
  }
  expect(largestGap(sums.data, expected)).toBeLessThan(1e-5);
});

test("finds each class's nearest text and density, and leaves zeros where it has no text", () => {
  const workspace = openWorkspace();
  const cosines = workspace.matrix(size, 3);
  cosines.data.set([0.5, 1, -1], 30 * cosines.stride);
  const [nearest, density] = [1, 2].map((seed) => randomMatrix(workspace, 3, size, seed));
  measure(workspace, { nearest, density }, cosines, {
    texts: workspace.uint32([0, 1, 2, 0]),
    classes: workspace.uint32([0, 0, 2, 2]),
    counts: workspace.uint32([4, 1, 1, 1]),
  });
  const ofQuery = ({ data }, query) => [0, 1, 2].map((row) => data[row * size + query]);
  expect([ofQuery(nearest, 30), ofQuery(density, 30)]).toEqual([
    [1, 0, 0.5],
    [1.5, 0, 0.125],
  ]);
  expect(ofQuery(nearest, 29)).toEqual([0, 0, 0]);
});
