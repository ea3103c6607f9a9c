import { vectorAt } from '@medvec/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sameBytes } from '../../kernels/src/workspace.fixtures.js';
import { affinity } from './affinity.js';
import {
  cosine,
  patientsSource,
  shareInTopic,
  sourceOf,
  start,
  topicBags,
  train,
} from './training.fixtures.js';

const source = sourceOf(topicBags());

test('needs no option where there are fewer concepts than the usual dimensions', async () => {
  const embedding = await train(affinity, [source]);
  expect(embedding.vectors.shape).toEqual([96, 96]);
  expect(shareInTopic(embedding)).toBe(1);
});

test('gives a unit vector to each concept that has a pair, however few the bags', async () => {
  const { product } = await start(affinity);
  const bag = fc.uniqueArray(fc.constantFrom(...'abcdef'), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(fc.array(bag, { minLength: 1, maxLength: 5 }), async (bags) => {
    const embedding = await product.train([sourceOf(bags)]);
    embedding.keys.forEach((_, row) => expect(Math.hypot(...vectorAt(embedding, row))).toBeCloseTo(1, 5));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('its passes free a concept from co-occurrences that something else explains', async () => {
  // The drug always comes with its disease, and half the time with two bystanders from one topic.
  const bags = [
    ...topicBags(),
    ...new Array(20).fill(['drug', 'disease']),
    ...new Array(20).fill(['drug', 'disease', '0:0', '0:1']),
  ];
  const likeness = async (passes) =>
    cosine(await train(affinity, [sourceOf(bags)], { passes }), 'drug', '0:0');
  expect(await likeness(2)).toBeLessThan((await likeness(0)) - 0.1);
});

test('with no passes, bags give the same bytes as their counts', async () => {
  const fromBags = await train(affinity, [source], { passes: 0 });
  const fromCounts = await train(affinity, [{ ...source, corpus: undefined }]);
  expect(sameBytes(fromBags.vectors.data, fromCounts.vectors.data)).toBe(true);
});

test('the unit in which pairs are counted does not matter', async () => {
  const graph = await source.graph({ per: 'bin' });
  const likeness = async (unit) => {
    const scaled = { ...graph, counts: graph.counts.map((count) => count * unit) };
    const embedding = await train(affinity, [{ name: 'counts', weight: 1, graph: async () => scaled }], {
      dimensions: 12,
    });
    return cosine(embedding, '0:0', '1:0');
  };
  expect(await likeness(1e12)).toBeCloseTo(await likeness(1), 3);
  expect(await likeness(1e-12)).toBeCloseTo(await likeness(1), 3);
});

test.each(Object.entries(affinity.options.properties).filter(([, { type }]) => type === 'number'))(
  '%s changes the vectors, which are sound at both ends of its range',
  async (option, { minimum, maximum }) => {
    const at = async (value) =>
      (await train(affinity, [source], { dimensions: 12, [option]: value })).vectors.data;
    const [low, high] = [await at(minimum), await at(maximum)];
    expect(sameBytes(low, high)).toBe(false);
    for (const values of [low, high]) expect(Math.hypot(...values)).toBeCloseTo(Math.sqrt(96), 3);
  },
);

describe('minPairPatients', () => {
  const others = [...topicBags(), ['rare', '0:0'], ['rare', '0:0'], ['scarce', '1:0'], ['scarce', '1:0']].map(
    (bag) => [bag],
  );
  const withPair = (...bagsEach) =>
    patientsSource([...others, ...bagsEach.map((bags) => new Array(bags).fill(['rare', 'scarce']))]);

  test.each([
    ['one patient', withPair(1), {}, false],
    ['one patient, in thirty bags', withPair(30), {}, false],
    ['one patient, where minPatients is 11', { ...withPair(1), minPatients: 11 }, {}, false],
    ['one patient, where minPatients is 10', { ...withPair(1), minPatients: 10 }, {}, true],
    ['one patient, at a floor of 1', withPair(1), { minPairPatients: 1 }, true],
    ['two patients', withPair(1, 1), {}, true],
    ['two patients, at a floor of 3', { ...withPair(1, 1), minPatients: 5 }, { minPairPatients: 3 }, false],
  ])('whether the vectors show the pair of %s', async (_, planted, options, shows) => {
    const without = { ...planted, ...withPair() };
    const [a, b] = [await train(affinity, [planted], options), await train(affinity, [without], options)];
    expect(sameBytes(a.vectors.data, b.vectors.data)).toBe(!shows);
  });

  test('one patient in two sources is still one, and a lenient source lowers only its own floor', async () => {
    const likeness = async (sources) => cosine(await train(affinity, sources), 'rare', 'scarce');
    const lenient = { ...withPair(), minPatients: 1 };
    expect(await likeness([withPair(30), withPair(30), lenient])).toBeCloseTo(
      await likeness([withPair(), withPair(), lenient]),
      3,
    );
  });

  test('a concept that loses all its pairs gets zeros, and the warning names the cause', async () => {
    const { product, log } = await start(affinity);
    const embedding = await product.train([patientsSource([[['lone', '0:0']], ...others])]);
    expect(Math.hypot(...vectorAt(embedding, 0))).toBe(0);
    expect(log.warn).toEqual([expect.stringContaining('minPairPatients')]);
  });

  test('is named where it leaves nothing', async () => {
    await expect(
      train(affinity, [
        patientsSource([
          [
            ['a', 'b'],
            ['a', 'b'],
          ],
        ]),
      ]),
    ).rejects.toMatchObject({
      message: expect.stringContaining('together in 2 patients or more'),
      option: ['minPairPatients'],
    });
  });
});
