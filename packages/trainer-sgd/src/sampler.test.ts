import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { bagSampler } from './bag-sampler.js';
import { wordsPerChunk } from './sampler.js';
import { edgeSampler } from './edge-sampler.js';
import { wordsPerBatch } from './model.js';
import { sourceOf } from './skipgram.fixtures.js';

const signal = new AbortController().signal;

async function bagsOf(sources, settings = {}) {
  const corpora = await Promise.all(
    sources.map(async ({ corpus, weight }) => ({ corpus: await corpus(), weight })),
  );
  return bagSampler(corpora, { epochs: 1, window: 1, subsample: 0, alignTiles: false, ...settings });
}

/** Every prediction of a stage, in order, as the two keys joined. */
async function pairsOf(sampler, stage = 0) {
  const { keys } = sampler.vocabulary;
  const pairs = [];
  for await (const { words } of sampler.chunks(stage, new Random(stage))) {
    for (let at = 0; at < words.length; at += 2) {
      for (
        let other = at - 2 * (words[at + 1] & 0xffff);
        other <= at + 2 * (words[at + 1] >>> 16);
        other += 2
      ) {
        if (other !== at) pairs.push(keys[words[at]] + keys[words[other]]);
      }
    }
  }
  return pairs;
}

function tally(pairs) {
  const counts = {};
  for (const pair of pairs) counts[pair] = (counts[pair] ?? 0) + 1;
  return counts;
}

const repeated = (times, bag) => Array(times).fill([...bag]);

test.each([false, true])('pairs stay inside a sequence (tiles aligned: %s)', async (alignTiles) => {
  const sampler = await bagsOf([sourceOf([[[...'abc'], ['d']], [[...'ef']]], { ordered: true })], {
    alignTiles,
  });
  expect((await pairsOf(sampler)).sort()).toEqual(['ab', 'ba', 'bc', 'cb', 'ef', 'fe']);
});

test('a sequence longer than a chunk loses no pair at the cut', async () => {
  const turns = Math.ceil(wordsPerChunk / 3) + 5;
  const sampler = await bagsOf([sourceOf([[[...'abc'.repeat(turns)]]], { ordered: true })]);
  expect(tally(await pairsOf(sampler))).toEqual({
    ab: turns,
    ba: turns,
    bc: turns,
    cb: turns,
    ca: turns - 1,
    ac: turns - 1,
  });
});

test('a window of 3 reaches 1, 2 and 3 places with chances of 1, 2/3 and 1/3', async () => {
  const sampler = await bagsOf([sourceOf([repeated(9000, 'abcde')], { ordered: true })], { window: 3 });
  const { ab, ac, ad, ae } = tally(await pairsOf(sampler));
  expect([ab, ae]).toEqual([9000, undefined]);
  expect(ac / 9000).toBeCloseTo(2 / 3, 1.5);
  expect(ad / 9000).toBeCloseTo(1 / 3, 1.5);
});

test('bags are shuffled evenly, and anew each epoch', async () => {
  const sampler = await bagsOf([sourceOf([repeated(6000, 'abcd')])]);
  const pairs = await pairsOf(sampler);
  const counts = Object.values(tally(pairs));
  expect(counts).toHaveLength(12);
  for (const count of counts) expect(count / 6000).toBeCloseTo(1 / 2, 1.3);
  expect((await pairsOf(sampler, 1)).join()).not.toBe(pairs.join());
});

test('bags from sorted blocks come mixed, and each comes once', async () => {
  const blocks = [...'abcdefghijklmnopqrst'].map((letter) => repeated(50, `${letter}z`));
  const pairs = await pairsOf(await bagsOf([sourceOf(blocks)]));
  expect(Object.values(tally(pairs))).toEqual(Array(40).fill(50));
  expect(new Set(pairs.slice(0, 100)).size).toBeGreaterThan(10);
});

test("subsampling follows word2vec's rule", async () => {
  // Each concept is half of the mentions, so it is kept with a chance of √0.04 + 0.04.
  const { ab } = tally(
    await pairsOf(await bagsOf([sourceOf([repeated(20_000, 'ab')])], { subsample: 0.02 })),
  );
  expect(ab / 20_000).toBeCloseTo(0.24 ** 2, 2);
});

test('weights multiply how often a bag is taken, and leave the size of an epoch alone', async () => {
  const sources = [sourceOf([repeated(2000, 'ab')], { weight: 6 }), sourceOf([repeated(8000, 'cd')])];
  const { ab, cd } = tally(await pairsOf(await bagsOf(sources)));
  expect(ab).toBe(6000);
  expect(cd / 4000).toBeCloseTo(1, 1);
});

test('edges are drawn by weight, and predict both ways', async () => {
  const source = sourceOf([[...repeated(6, 'ab'), ...repeated(3, 'bc'), [...'cd'], ['e']]]);
  const sampler = edgeSampler(await source.graph({ per: 'bin' }), 200_000, signal);
  const { ab, ba, bc, cb, cd, dc, ...others } = tally(await pairsOf(sampler));
  expect([ba, cb, dc, others]).toEqual([ab, bc, cd, {}]);
  expect(ab + bc + cd).toBe(20_000);
  expect(ab / 20_000).toBeCloseTo(0.6, 1.7);
  expect(cd / 20_000).toBeCloseTo(0.1, 1.7);
});

test('the blocks add up to the samples, also past 2³²', async () => {
  const graph = await sourceOf([[[...'ab']]]).graph({ per: 'bin' });
  const few = edgeSampler(graph, 27, signal);
  const blocks = await Promise.all(Array.from({ length: few.stages }, (_, stage) => pairsOf(few, stage)));
  expect(blocks.flat()).toHaveLength(2 * 27);

  const many = edgeSampler(graph, 1e10, signal);
  const { value } = await many.chunks(99, new Random(1)).next();
  expect([many.stages, many.words, value.through]).toEqual([100, 2e10, wordsPerChunk / 2 / 1e8]);
});

test('a batch is the smallest on small data, and the largest on large data', () => {
  expect(wordsPerBatch(10_000, 5000)).toBe(32);
  expect(wordsPerBatch(2e10, 40)).toBe(32);
  expect(wordsPerBatch(2e7, 5000)).toBe(2048);
});
