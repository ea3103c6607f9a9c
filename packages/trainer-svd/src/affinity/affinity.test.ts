import { Random, vectorAt } from '@medvec/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sameBytes } from '../../../kernels/src/workspace.fixtures.js';
import { affinity } from './affinity.js';
import { shapeFor } from './dimensions.js';
import {
  cosine,
  patientsSource,
  shareInTopic,
  sourceOf,
  start,
  topicBags,
  train,
} from '../training.fixtures.js';

const source = sourceOf(topicBags());

test('the default dimensions suit the vocabulary', async () => {
  const embedding = await train(affinity, [source]);
  expect(embedding.vectors.shape).toEqual([96, 32 + 48]);
  expect(shareInTopic(embedding)).toBe(1);
  expect([10, 1500, 100_000].map((concepts) => shapeFor(concepts).rank)).toEqual([10, 100, 208]);
});

describe('evidence', () => {
  const bags = topicBags();
  const nearestCosine = (embedding, key) =>
    Math.max(
      ...embedding.keys.filter((other) => other !== key).map((other) => cosine(embedding, key, other) || 0),
    );

  test('concepts that fall in bags at random are near to nothing, and real ones as rare are placed', async () => {
    const random = new Random('strays');
    const strays = Array.from({ length: 10 }, (_, n) => `stray${n}`);
    const patients = bags.map((bag) => [[...bag]]);
    for (const stray of strays)
      for (const [bag] of random.shuffle([...patients]).slice(0, 20)) bag.push(stray);
    for (const [bag] of patients.filter(([bag]) => bag[0].startsWith('3:')).slice(0, 20)) bag.push('real');
    const embedding = await train(affinity, [patientsSource(patients)]);
    const cosines = strays.map((stray) => nearestCosine(embedding, stray));
    expect(Math.max(...cosines)).toBeLessThan(0.5);
    expect(cosine(embedding, 'real', '3:0')).toBeGreaterThan(0.5);
  });

  test('two patients who come back thirty times are less evidence than sixty patients', async () => {
    const likeness = async (patients, visits) => {
      const alone = new Array(100).fill([['new']]);
      const returning = new Array(patients).fill(new Array(visits).fill(['new', '0:0']));
      const embedding = await train(affinity, [
        patientsSource([...bags.map((bag) => [bag]), ...alone, ...returning]),
      ]);
      return cosine(embedding, 'new', '0:0') || 0;
    };
    expect(await likeness(2, 30)).toBe(0);
    expect(await likeness(60, 1)).toBeGreaterThan(0.2);
  });

  test('where every patient has every pair, it goes by how often', async () => {
    const dense = topicBags({ topics: 4, members: 4, bags: 12_000 });
    const patients = Array.from({ length: 30 }, (_, n) => dense.slice(400 * n, 400 * (n + 1)));
    expect(shareInTopic(await train(affinity, [patientsSource(patients)]))).toBe(1);
  });

  test('records in which nothing beats chance place nothing', async () => {
    const everyone = patientsSource(new Array(20).fill([['a', 'b', 'c']]));
    const { product, log } = await start(affinity);
    expect((await product.train([everyone])).vectors.data.some(Boolean)).toBe(false);
    expect(log.warn).toEqual([expect.stringContaining('too little evidence to place 3 concepts')]);
  });
});

test("a drug's nearest drug is its substitute, and its nearest diagnosis is what it treats", async () => {
  const random = new Random('visits');
  const visit = () => {
    // Diseases come in pairs, so a drug is often taken with one for the other disease, and never with its substitute.
    const first = random.below(16);
    const diseases = random.below(2) ? [first] : [first, first ^ 1];
    return diseases.flatMap((disease) => [`Dx:${disease}`, `Rx:${disease}-${random.below(2)}`]);
  };
  const embedding = await train(affinity, [sourceOf(Array.from({ length: 4000 }, visit))]);
  const nearest = (key, system) =>
    embedding.keys
      .filter((other) => other !== key && other.startsWith(system))
      .sort((a, b) => cosine(embedding, key, b) - cosine(embedding, key, a))[0];
  for (let disease = 0; disease < 16; disease++) {
    expect(nearest(`Rx:${disease}-0`, 'Rx')).toBe(`Rx:${disease}-1`);
    expect(nearest(`Rx:${disease}-0`, 'Dx')).toBe(`Dx:${disease}`);
  }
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

test.each([
  ['bags', {}, 0.1],
  ['counts', { corpus: undefined }, 0.02],
])(
  'from %s, its passes free a concept from co-occurrences that something else explains',
  async (_, kind, gain) => {
    // The drug always comes with its disease, and half the time with two bystanders from one topic.
    const bags = [
      ...topicBags(),
      ...new Array(20).fill(['drug', 'disease']),
      ...new Array(20).fill(['drug', 'disease', '0:0', '0:1']),
    ];
    const likeness = async (passes) =>
      cosine(await train(affinity, [{ ...sourceOf(bags), ...kind }], { passes }), 'drug', '0:0');
    expect(await likeness(2)).toBeLessThan((await likeness(0)) - gain);
  },
);

test('with no passes, bags give the same bytes as their counts', async () => {
  const fromBags = await train(affinity, [source], { passes: 0 });
  const fromCounts = await train(affinity, [{ ...source, corpus: undefined }], { passes: 0 });
  expect(sameBytes(fromBags.vectors.data, fromCounts.vectors.data)).toBe(true);
});

test('a source may number its counts in another way than its bags', async () => {
  const common = new Array(1500).fill(['common']);
  const [bags, counts] = [sourceOf([...common, ...topicBags()]), sourceOf([...topicBags(), ...common])];
  const mixed = await train(affinity, [{ ...bags, graph: counts.graph }]);
  const alone = await train(affinity, [{ ...counts, corpus: undefined }]);
  expect(sameBytes(mixed.vectors.data, alone.vectors.data)).toBe(true);
});

test('the unit of weights that are not counts does not matter', async () => {
  const graph = await source.graph({ per: 'bin' });
  const likeness = async (unit) => {
    const scaled = { ...graph, counts: graph.counts.map((count) => count * unit) };
    const embedding = await train(affinity, [{ name: 'counts', weight: 1, graph: async () => scaled }], {
      dimensions: 12,
    });
    return cosine(embedding, '0:0', '1:0');
  };
  expect(await likeness(1e-12)).toBeCloseTo(await likeness(1000.1), 3);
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
  const adding = (kinds) => patientsSource([...others, new Array(30).fill(kinds).flat()]);

  test('one patient in two sources is still one, and a lenient source lowers only its own floor', async () => {
    const lenient = { ...patientsSource(others), minPatients: 1 };
    const vectors = async (kinds) =>
      (await train(affinity, [adding(kinds), adding(kinds), lenient])).vectors.data;
    // Both have the same totals of patients, bags and each concept.
    const together = await vectors([['rare', 'scarce'], ['other']]);
    expect(sameBytes(together, await vectors([['rare', 'other'], ['scarce']]))).toBe(true);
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
