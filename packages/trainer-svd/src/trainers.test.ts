import { vectorAt } from '@medvec/core';
import { describe, expect, test } from 'vitest';
import { sameBytes } from '../../kernels/src/workspace.fixtures.js';
import { affinity } from './affinity/affinity.js';
import { svd } from './svd.js';
import {
  cosine,
  patientsSource,
  shareInTopic,
  sourceOf,
  start,
  topicBags,
  train,
} from './training.fixtures.js';

describe.each([affinity, svd])('$name', (plugin) => {
  const bags = topicBags();
  const source = sourceOf(bags);
  const options = { dimensions: 12 };

  test('recovers planted topics', async () => {
    const embedding = await train(plugin, [source], options);
    expect(embedding.vectors.shape).toEqual([96, 12]);
    expect(shareInTopic(embedding)).toBe(1);
  });

  test('recovers them from counts alone', async () => {
    expect(shareInTopic(await train(plugin, [{ ...source, corpus: undefined }], options))).toBe(1);
  });

  test('pays no heed to how concepts are spelled', async () => {
    const names = new Map([...new Set(bags.flat())].map((key, id) => [key, `x${(id * 37) % 96}`]));
    const renamed = sourceOf(bags.map((bag) => bag.map((key) => names.get(key))));
    const [a, b] = [await train(plugin, [source], options), await train(plugin, [renamed], options)];
    expect(sameBytes(a.vectors.data, b.vectors.data)).toBe(true);
  });

  test('gives the same bytes on one thread and on three', async () => {
    const large = sourceOf(topicBags({ topics: 100, bags: 20_000 }));
    const on = async (threads) =>
      (await train(plugin, [large], { dimensions: 90 }, { threads })).vectors.data;
    expect(sameBytes(await on(1), await on(3))).toBe(true);
  });

  test('follows the heavier of two sources that disagree', async () => {
    const keeping = (topic) => [
      ...bags,
      ...Array.from({ length: 80 }, (_, n) => ['torn', `${topic}:${n % 8}`]),
    ];
    for (const [weights, nearer, further] of [
      [[20, 1], '0:0', '1:0'],
      [[1, 20], '1:0', '0:0'],
    ]) {
      const embedding = await train(
        plugin,
        weights.map((weight, topic) => sourceOf(keeping(topic), weight)),
        options,
      );
      expect(cosine(embedding, 'torn', nearer)).toBeGreaterThan(cosine(embedding, 'torn', further) + 0.3);
    }
  });

  test('gives zeros to a concept that is always alone, and says so', async () => {
    const { product, log } = await start(plugin, options);
    const embedding = await product.train([sourceOf([['alone'], ...bags])]);
    expect([...vectorAt(embedding, 0)].map(Math.abs)).toEqual(new Array(12).fill(0));
    expect(log.warn).toEqual([expect.stringContaining('to place 1 concept.')]);
  });

  test.each([
    ['more dimensions than concepts', [['a', 'b']], /Set dimensions to 2 or fewer/],
    ['no concepts', [], /Lower minPatients/],
    ['no bag with two concepts', [['a'], ['b']], /lengthen the interval/],
  ])('names the option to change for %s', async (_, bags, message) => {
    await expect(train(plugin, [sourceOf(bags)], options)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  describe('minPairPatients', () => {
    const others = [...bags, ['rare', '0:0'], ['rare', '0:0'], ['scarce', '1:0'], ['scarce', '1:0']].map(
      (bag) => [bag],
    );
    /** Each new patient has two kinds of bag, so many times each. */
    const adding = (kinds, visits) =>
      patientsSource([...others, ...visits.map((times) => new Array(times).fill(kinds).flat())]);

    test.each([
      ['one patient', [1], undefined, {}, false],
      ['one patient, in thirty bags', [30], undefined, {}, false],
      ['one patient, where minPatients is 11', [1], 11, {}, false],
      ['one patient, where minPatients is 10', [1], 10, {}, true],
      ['one patient, at a floor of 1', [1], undefined, { minPairPatients: 1 }, true],
      ['two patients', [1, 1], undefined, {}, true],
      ['two patients, at a floor of 3', [1, 1], 5, { minPairPatients: 3 }, false],
    ])('whether the vectors show the pair of %s', async (_, visits, minPatients, floor, shows) => {
      const vectors = async (kinds) =>
        (await train(plugin, [{ ...adding(kinds, visits), minPatients }], { ...options, ...floor })).vectors
          .data;
      // Both have the same totals of patients, bags and each concept.
      const together = await vectors([['rare', 'scarce'], ['other']]);
      const apart = await vectors([['rare', 'other'], ['scarce']]);
      expect(sameBytes(together, apart)).toBe(!shows);
    });
  });

  test('stops when cancelled while it factorises', async () => {
    const controller = new AbortController();
    const onProgress = ({ task }) => task === 'Factorising' && controller.abort(new Error('Enough'));
    await expect(train(plugin, [source], options, { signal: controller.signal, onProgress })).rejects.toThrow(
      'Enough',
    );
  });

  test('foresees more memory than the counts and vectors take, and not ten times that', async () => {
    const { columns } = await source.graph({ per: 'bin' });
    const least = 12 * columns.length + 4 * 96 * 12;
    const memory = await (await start(plugin, options)).product.memory([source]);
    expect(memory).toBeGreaterThan(least);
    expect(memory).toBeLessThan(10 * least);
  });
});
