import { expect, test } from 'vitest';
import { highest } from './top-k.js';

test('a long list of the highest starts with the short one, and has every positive score', () => {
  const scores = Array.from({ length: 1000 }, (_, at) => ((at * 7) % 10) - 1);
  const long = highest(scores, 1000);
  expect(long).toHaveLength(800);
  expect(long.slice(0, 250)).toEqual(highest(scores, 250));
});
