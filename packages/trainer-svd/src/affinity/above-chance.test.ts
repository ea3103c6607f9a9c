import { expect, test } from 'vitest';
import { pairsOf } from '../../../graphs/src/counting.fixtures.js';
import { aboveChance } from './above-chance.js';
import { sourceOf } from '../training.fixtures.js';

test('drops a pair of common concepts, and keeps one as rare that has a rare concept', async () => {
  // Of 44 in all, a has 11, c has 12 and e has 1. Chance gives ac 11 · 12 / 44 = 3, and ce 0.27.
  const bags = [...new Array(10).fill(['a', 'b']), ...new Array(10).fill(['c', 'd']), ['a', 'c'], ['c', 'e']];
  const graph = await sourceOf(bags).graph({ per: 'bin' });
  expect(pairsOf(aboveChance(graph))).toEqual({ 'a b': 10, 'c d': 10, 'c e': 1 });
});
