import { vectorAt } from '@medvec/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameBytes } from '../../kernels/src/workspace.fixtures.js';
import { affinity } from './affinity.js';
import { cosine, shareInTopic, sourceOf, start, topicBags, train } from './training.fixtures.js';

const source = sourceOf(topicBags());

test('needs no option where there are fewer concepts than the usual dimensions', async () => {
  const embedding = await train(affinity, [source]);
  expect(embedding.vectors.shape).toEqual([96, 96]);
  expect(shareInTopic(embedding)).toBe(1);
});

test('gives a unit vector to each concept that has company, however few the bags', async () => {
  const { product } = await start(affinity);
  const bag = fc.uniqueArray(fc.constantFrom(...'abcdef'), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(fc.array(bag, { minLength: 1, maxLength: 5 }), async (bags) => {
    const embedding = await product.train([sourceOf(bags)]);
    embedding.keys.forEach((_, row) => expect(Math.hypot(...vectorAt(embedding, row))).toBeCloseTo(1, 5));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('its passes free a concept from company that something else explains', async () => {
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
