import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { countPairPatients } from './count-pair-patients.js';
import { corpusOf } from './counting.fixtures.js';

test('a pair counts once for each patient who has both in one bag, as by a plain loop', async () => {
  const random = new Random('pairs');
  const some = (most, make) => Array.from({ length: 1 + random.below(most) }, make);
  const keys = [...'abcdefghijkl'];
  const bag = () => some(5, () => random.below(1 + random.below(keys.length)));
  const blocks = [0, 1, 2].map(() => some(60, () => some(4, bag)));
  const pairs = keys.flatMap((_, a) => keys.flatMap((_, b) => (a === b ? [] : [[a, b]])));

  const expected = pairs.map(
    (pair) => blocks.flat().filter((bags) => bags.some((own) => pair.every((id) => own.includes(id)))).length,
  );
  expect(Math.max(...expected)).toBeGreaterThan(10);
  expect([...(await countPairPatients(corpusOf(keys, blocks, true), pairs.flat()))]).toEqual(expected);
});
