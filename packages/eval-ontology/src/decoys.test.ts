import { checkCorpus, Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { corpusOf } from '../../graphs/src/counting.fixtures.js';
import { decoys } from './decoys.js';
import { atAngles, start } from './evaluating.fixtures.js';
import { plantDecoys } from './plant-decoys.js';

async function bagsOf(corpus) {
  const bags = [];
  for (let index = 0; index < corpus.blocks; index++) {
    const { offsets, concepts, patients } = await corpus.readBlock(index);
    for (const bag of patients.keys())
      bags.push(
        Array.from(concepts.subarray(offsets[bag], offsets[bag + 1]), (id) => corpus.vocabulary.keys[id]),
      );
  }
  return bags;
}

test('plants one decoy for ten concepts, as often as a rare one, and leaves the rest as it was', async () => {
  // Concept 0 is in all 580 bags, and each of the other 29 in 20.
  const keys = Array.from({ length: 30 }, (_, id) => `Real:${id}`);
  const block = Array.from({ length: 290 }, (_, patient) => [[0, 1 + (patient % 29)]]);
  const corpus = corpusOf(keys, [block, block]);
  const planted = checkCorpus(await plantDecoys(corpus, new Random(1)));
  const bags = await bagsOf(planted);

  expect(bags.map((bag) => bag.filter((key) => key.startsWith('Real')))).toEqual(await bagsOf(corpus));
  expect(planted.vocabulary.keys.slice(0, 5)).toEqual(['Real:0', 'Decoy:1', 'Decoy:2', 'Decoy:3', 'Real:1']);
  planted.vocabulary.keys.forEach((key, id) => {
    expect(bags.filter((bag) => bag.includes(key))).toHaveLength(planted.vocabulary.counts[id]);
    expect(planted.vocabulary.counts[id]).toBe(id === 0 ? 580 : 20);
  });
  expect(bags.slice(290).flat()).toContain('Decoy:1');
});

test('counts the decoys among the nearest, and those that are near to anything', async () => {
  const real = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`Real:${n}`, n]));
  // The first lies amid the real ones, and the others at cosines of 0.71 and 0.69 from the nearest.
  const embedding = atAngles({ ...real, 'Decoy:1': 5.5, 'Decoy:2': 55.5, 'Decoy:3': -46.5, 'Decoy:4': 180 });
  const [among, near] = await (await start(decoys, {})).evaluate(embedding);
  expect(among).toMatchObject({
    metric: 'among-nearest',
    value: expect.closeTo(0.1),
    n: 12,
    lowerIsBetter: true,
  });
  expect(near).toMatchObject({ metric: 'near', value: 0.5, n: 4, lowerIsBetter: true });
});
