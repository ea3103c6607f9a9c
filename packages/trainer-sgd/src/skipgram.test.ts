import { vectorAt } from '@medvec/core';
import { describe, expect, test } from 'vitest';
import { purity, sourceOf, startSkipgram, topicBags, train } from './skipgram.fixtures.js';

const bags = topicBags(2000);
const topics = sourceOf([bags]);
const countsOnly = { ...topics, corpus: undefined };

describe.each(['negative-sampling', 'hierarchical-softmax'])('%s', (loss) => {
  test.each([
    ['bags', topics, {}],
    ['sequences', sourceOf([bags], { ordered: true }), { window: 2 }],
    ['sampled edges', countsOnly, { samples: 100_000 }],
  ])('recovers planted topics from %s, as its loss falls', async (_, source, options) => {
    const embedding = await train([source], { loss, ...options });
    expect(purity(embedding)).toBe(1);
    expect(embedding.loss).toHaveLength('samples' in options ? 10 : 5);
    expect(embedding.loss.at(-1)).toBeLessThan(0.99 * embedding.loss[0]);
  });

  test('trains every concept of one bag of 10,002', async () => {
    const bag = Array.from({ length: 10_002 }, (_, i) => `T:${i}`);
    const { product, log } = await startSkipgram({ loss, window: 3, epochs: 2 });
    const embedding = await product.train([sourceOf([[bag]])]);
    expect(bag.filter((_, row) => vectorAt(embedding, row).some((value) => value !== 0))).toHaveLength(
      10_002,
    );
    expect(log.warn).toEqual([]);
  });

  test('reports the loss of even odds before it has learnt anything', async () => {
    const four = sourceOf([[['T:a', 'T:b', 'T:c', 'T:d']]]);
    const embedding = await train([four], { loss, dimensions: 2, epochs: 1 });
    // One context and five negatives, or the two branches that lead to one of four concepts.
    expect(embedding.loss[0]).toBeCloseTo((loss === 'negative-sampling' ? 6 : 2) * Math.LN2, 4);
  });
});

test('the number of threads does not change the result', async () => {
  // Enough concepts and words for three tasks a batch.
  const large = sourceOf([topicBags(50_000, 'abcdefghijklm')]);
  const options = { epochs: 4, window: 1, negatives: 1 };
  expect(await train([large], options, { threads: 3 })).toEqual(await train([large], options));
});

test('vectors from sampled edges share no direction', async () => {
  const { data } = (await train([countsOnly], { samples: 20_000 })).vectors;
  const sums = new Float64Array(8);
  data.forEach((value, at) => (sums[at % 8] += value));
  expect(Math.hypot(...sums)).toBeLessThan(1e-5 * Math.hypot(...data));
});

test('the seed does', async () => {
  const [first, second] = await Promise.all([1, 2].map((seed) => train([topics], { epochs: 1 }, { seed })));
  expect(second.vectors.data).not.toEqual(first.vectors.data);
});

test.each([
  ['bags', sourceOf([topicBags(1000, 'cdef')]), {}],
  ['bags and counts', { ...sourceOf([topicBags(1000, 'cdef')]), corpus: undefined }, { samples: 100_000 }],
])('learns one space from two sources: %s', async (_, second, options) => {
  const embedding = await train([sourceOf([topicBags(1000, 'abc')], { weight: 2 }), second], options);
  expect(embedding.keys).toHaveLength(48);
  expect(purity(embedding)).toBe(1);
});

test('gives zeros, not chance, to a concept that occurs with no other', async () => {
  const { product, log } = await startSkipgram();
  const embedding = await product.train([sourceOf([[...bags, ['T:alone']]])]);
  expect(vectorAt(embedding, embedding.keys.indexOf('T:alone'))).toEqual(new Float32Array(8));
  expect(log.warn).toEqual([expect.stringContaining('Zero vectors were given to 1 concept ')]);
});

const singles = sourceOf([[['T:a'], ['T:b']]]);
test.each([
  ['a learning rate of 1e6', topics, { learningRate: 1e6 }, /learningRate/],
  ['more dimensions than concepts', topics, { dimensions: 49 }, /Set `dimensions` to 48 or fewer/],
  ['no concepts', sourceOf([]), {}, /lower `minPatients`/],
  [
    'one concept',
    sourceOf([[['T:a', 'T:a']]], { ordered: true }),
    { dimensions: 1 },
    /fewer than two concepts/,
  ],
  ['no bag of two', singles, {}, /No bag holds two concepts.*`interval`/],
  ['no edges', singles, { samples: 10 }, /No two concepts occur together.*`interval`/],
  ['subsampling that leaves nothing', topics, { subsample: 1e-15 }, /`subsample: 0`/],
])('says what to change, given %s', async (_, source, options, message) => {
  await expect(train([source], options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('stays stable at the highest learning rate', async () => {
  expect(purity(await train([topics], { learningRate: 1 }))).toBeGreaterThan(0.9);
});

test('never gives vectors that have overflowed', async () => {
  const overflowing = new Float32Array(2 * 48 * 8).fill(1e30);
  const saved = Buffer.concat([
    Buffer.from('{"formatVersion":1,"stagesDone":1,"loss":[1]}\n'),
    Buffer.from(overflowing.buffer),
  ]);
  const checkpoint = { enabled: false, read: async () => saved };
  await expect(train([topics], {}, { checkpoint })).rejects.toThrow(/diverged.*`learningRate`/);
});

test('starts on ten billion samples at once, and stops when asked', async () => {
  const controller = new AbortController();
  const totals = [];
  const onProgress = ({ task, total }) => {
    if (task !== 'Training skip-gram') return;
    totals.push(total);
    controller.abort(new Error('Stopped'));
  };
  const services = { signal: controller.signal, onProgress, threads: 2 };
  await expect(train([countsOnly], { samples: 1e10 }, services)).rejects.toThrow('Stopped');
  expect(totals).toEqual([2e10]);
});

test('estimates memory that grows with the dimensions, and not with the samples', async () => {
  const memory = async (options) => (await startSkipgram(options)).product.memory([countsOnly]);
  const small = await memory({ samples: 1e7 });
  expect(await memory({ samples: 1e10 })).toBe(small);
  expect(await memory({ samples: 1e7, dimensions: 48 })).toBeGreaterThan(small + 2 * 48 * 40 * 4);
});
