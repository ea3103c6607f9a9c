import { asMatrix } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { AdaGrad } from './adagrad.js';
import { conjugateGradient } from './conjugate-gradient.js';
import { unitRows } from './rows.js';
import { highest } from './top-k.js';

const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));

test.each([undefined, Float64Array.of(4, 3)])(
  'two conjugate steps solve a system of two',
  async (diagonal) => {
    const times = ([x, y]) => Float64Array.of(4 * x + y, x + 3 * y);
    const solution = await conjugateGradient({ times, diagonal }, Float64Array.of(1, 2), {
      steps: 2,
      tolerance: 0,
    });
    expect([...solution]).toEqual(near([1 / 11, 7 / 11], 12));
  },
);

test("AdaGrad's step shrinks with the slopes that a weight has had", () => {
  const weights = new Float32Array(2);
  const optimiser = new AdaGrad(weights, 0.5, 0);
  optimiser.step(Float32Array.of(3, -1));
  optimiser.descend(0, 4);
  expect([...weights]).toEqual(near([-0.5 - (0.5 * 4) / 5, 0.5]));
});

test('rows get a length of 1, and zeros stay', () => {
  expect([...unitRows(asMatrix(Float32Array.of(3, -4, 0, 0), 2, 2)).data]).toEqual(near([0.6, -0.8, 0, 0]));
});

test('the highest positive scores come first, and ties go to the lower position', () => {
  expect(highest([2, 0, 5, 2, -1, 1], 3)).toEqual([2, 0, 3]);
  expect(highest([2, 0, 5, 2, -1, 1], 9, Uint32Array.of(5, 4, 3), 3)).toEqual([3, 5]);
});
