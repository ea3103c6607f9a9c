import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf } from './counting.fixtures.js';
import { estimatePairs } from './estimate-pairs.js';

test('where concepts meet by chance, a tenth of the bags tells the pairs of all to within a tenth', async () => {
  const random = new Random(1);
  const keys = Array.from({ length: 1000 }, (_, id) => `X:${id}`);
  const concept = () => Math.floor(keys.length * random.float() ** 3);
  const patient = () => [[...new Set(Array.from({ length: 5 }, concept))]];
  const corpus = corpusOf(
    keys,
    Array.from({ length: 10 }, () => Array.from({ length: 2000 }, patient)),
  );
  const { all, kept } = await estimatePairs(corpus, { minPairPatients: 2 });
  for (const [estimate, minPairPatients] of [
    [all, 1],
    [kept, 2],
  ]) {
    const { columns } = await countCooccurrences(corpus, { per: 'patient', minPairPatients });
    expect(Math.abs(estimate / (columns.length / 2) - 1)).toBeLessThan(0.1);
  }
});
