import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { closing, Lattice, middle, only, opening, outside } from './crf.js';

test('with no weights, each of the 13 ways to mark three tokens is as likely', () => {
  const lattice = new Lattice(new Float32Array(100), { hashes: new Int32Array(3), width: 1 });
  // Before the first token's own mention, the other two can be marked in 5 ways.
  expect(lattice.spanProbability(0, 1)).toBeCloseTo(5 / 13, 9);
  expect(lattice.spanProbability(0, 2)).toBeCloseTo(2 / 13, 9);
  expect(lattice.spanProbability(0, 3)).toBeCloseTo(1 / 13, 9);
  expect(lattice.probability(1, outside)).toBeCloseTo(4 / 13, 9);
});

test('the probabilities of tags, pairs and spans agree', () => {
  const random = new Random('weights');
  const weights = new Float32Array(100).map(() => 4 * random.float() - 2);
  const lattice = new Lattice(weights, { hashes: Int32Array.of(1, 2, 3, 4), width: 1 });
  const tags = [outside, only, opening, middle, closing];
  const sum = (values) => values.reduce((total, value) => total + value);
  expect(sum(tags.map((tag) => lattice.probability(2, tag)))).toBeCloseTo(1);
  expect(sum(tags.map((tag) => lattice.pairProbability(2, tag, closing)))).toBeCloseTo(
    lattice.probability(2, closing),
  );
  expect(sum([2, 3, 4].map((last) => lattice.spanProbability(0, last)))).toBeCloseTo(
    lattice.probability(0, opening),
  );
});
