import { expect, test } from 'vitest';
import { centre } from './centre.js';

test('the mean is taken away, and a zero vector neither counts nor moves', () => {
  const values = Float32Array.of(1, 4, 0, 0, 5, 0);
  centre(values, 2);
  expect([...values]).toEqual([-2, 2, 0, 0, 2, -2]);
});
