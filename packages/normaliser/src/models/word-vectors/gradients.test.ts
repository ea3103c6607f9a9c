import { Random } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { regressionLoss } from '@medvec/sdk/unstable';
import { expect, test } from 'vitest';
import { RecurrentNetwork } from '../bigru/recurrent-network.js';

const open = () => createKernels({ threads: 1 }).workspace(1 << 20);
const noise = (length, random) => Float32Array.from({ length }, () => 2 * random.float() - 1);

/** The largest gap between a gradient and central differences of the loss, over every weight. */
async function largestError(weights, gradient, loss) {
  const step = 1 / 256;
  let largest = 0;
  for (const [at, weight] of weights.entries()) {
    weights[at] = weight + step;
    const above = await loss();
    weights[at] = weight - step;
    const below = await loss();
    weights[at] = weight;
    largest = Math.max(largest, Math.abs((above - below) / (2 * step) - gradient[at]));
  }
  return largest;
}

test("the regression's gradient matches finite differences, over more than one block of rows", async () => {
  const [workspace, random, rows] = [open(), new Random(1), 300];
  const features = workspace.matrix(rows, 4, noise(rows * 4, random));
  const targets = Array.from({ length: rows }, (_, row) => ({ concepts: row % 7 ? [row % 3] : [0, 0, 2] }));
  const loss = regressionLoss(workspace, features, targets, { concepts: 3, penalty: 0.7 });
  const [point, gradient] = [Float64Array.from(noise(12, random)), new Float64Array(12)];
  await loss(point, gradient);
  expect(Math.max(...gradient)).toBeGreaterThan(5);
  expect(await largestError(point, gradient, () => loss(point, new Float64Array(12)))).toBeLessThan(2e-3);
});

test.each([0, 0.3])("the GRU's gradient matches finite differences, at dropout %d", async (dropout) => {
  const random = new Random(2);
  const vectors = { words: [], dimensions: 4, values: noise(6 * 4, random) };
  const network = new RecurrentNetwork(open(), vectors, { dimensions: 4, units: 3, concepts: 3 });
  network.weights.set(noise(network.weights.length, random));
  const batch = [
    { words: [0], concepts: [1] },
    { words: [1, 2, 3, 4, 0], concepts: [0, 2, 2] },
    { words: [5, 1, 1], concepts: [2] },
    { words: [3, 0, 2], concepts: [0] },
  ];
  const loss = () => network.backpropagate(batch, dropout, new Random('the same mask'));
  loss();
  const gradient = network.gradient.slice();
  expect(gradient.filter((slope) => Math.abs(slope) > 1e-3).length).toBeGreaterThan(0.85 * gradient.length);
  expect(await largestError(network.weights, gradient, loss)).toBeLessThan(2e-4);
});
