import { Random } from '@medvec/core';
import { createKernels, mostBatchWords } from '@medvec/kernels';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf, entriesOf, pairsOf } from './counting.fixtures.js';
import { recountBags, recountGraph } from './recount.js';

test('a mention is divided among the others of its bag by their counts with it', async () => {
  // Counts: ab 3, ac 1, bc 1. In the bag of three, a and b give each other 3/4 and c 1/4; c gives each 1/2.
  // So the rows sum to 3.125, 3.125 and 0.75, and chance expects 1.395 of ab and 0.335 of the others.
  const corpus = corpusOf(['a', 'b', 'c'], [[[[0, 1]], [[0, 1]], [[0, 1, 2]], [[2]]]]);
  const graph = await countCooccurrences(corpus, { per: 'bin' });
  expect(pairsOf(await recountGraph(corpus, graph, { passes: 1, frequencyExponent: 0 }))).toEqual({
    'a b': expect.closeTo(2.75, 6),
    'a c': expect.closeTo(0.375, 6),
    'b c': expect.closeTo(0.375, 6),
  });
  expect(pairsOf(graph)).toEqual({ 'a b': 3, 'a c': 1, 'b c': 1 });
});

/** One pass over a dense matrix, as `Recounting` describes it. */
function plainPass(counts, bags, window, exponent) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const weights = counts.map((row) => row.map((count, b) => count && count / sum(counts[b]) ** exponent));
  const shares = counts.map((row) => row.map(() => 0));
  for (const concepts of bags) {
    concepts.forEach((a, place) => {
      const others = concepts.filter((b, at) => weights[a][b] > 0 && Math.abs(at - place) <= window);
      for (const b of others) shares[a][b] += weights[a][b] / sum(others.map((other) => weights[a][other]));
    });
  }
  const means = shares.map((row, a) => row.map((share, b) => (share + shares[b][a]) / 2));
  const sums = means.map(sum);
  const overChance = (mean, a, b) => (mean * sum(sums)) / (sums[a] * sums[b]);
  // Rounding may put a pair that is just at chance on either side.
  fc.pre(means.every((row, a) => row.every((mean, b) => !(Math.abs(overChance(mean, a, b) - 1) < 1e-5))));
  return means.map((row, a) => row.map((mean, b) => (overChance(mean, a, b) >= 1 ? mean : 0)));
}

test.each([false, true])(
  'two passes agree with a plain loop over the bags (ordered: %s)',
  async (ordered) => {
    const keys = [...'abcdefg'];
    const window = 2;
    const bag = (ordered ? fc.array : fc.uniqueArray)(fc.nat(keys.length - 1), { maxLength: 7 });
    const blocksOfPatients = fc.array(fc.array(fc.array(bag, { maxLength: 3 }), { maxLength: 5 }), {
      maxLength: 5,
    });
    const property = fc.asyncProperty(
      blocksOfPatients,
      fc.constantFrom(1, 2),
      async (blocks, minPairPatients) => {
        const corpus = corpusOf(keys, blocks, ordered);
        const first = await countCooccurrences(corpus, { per: 'patient', window, minPairPatients });
        const met = keys.map(() => keys.map(() => 0));
        for (const [a, b, count] of entriesOf(first)) met[a][b] = count;
        const pass = (counts) => plainPass(counts, blocks.flat(2), ordered ? window : Infinity, 0.7);
        const expected = pass(pass(met)).flatMap((row, a) =>
          row.flatMap((count, b) => (count > 0 ? [[a, b, expect.closeTo(count, 4)]] : [])),
        );

        const recounting = { passes: 2, frequencyExponent: 0.7 };
        expect(entriesOf(await recountGraph(corpus, first, { ...recounting, window }))).toEqual(expected);
        const { graph, patients, pairs } = await recountBags(corpus, { window, minPairPatients }, recounting);
        expect(entriesOf(graph)).toEqual(expected);
        expect([...patients]).toEqual(expected.map(([a, b]) => met[a][b]));
        expect(pairs).toBe(first.columns.length / 2);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test('the common pairs are all that 11 patients have, whatever the floor and the passes drop', async () => {
  const patients = (count, bag) => Array.from({ length: count }, () => [bag, bag]);
  const corpus = corpusOf([...'abcde'], [[...patients(90, [0, 1]), ...patients(90, [2, 3]), ...patients(11, [0, 2]), ...patients(10, [3, 4])]]); // prettier-ignore
  const { graph, common } = await recountBags(
    corpus,
    { minPairPatients: 20 },
    { passes: 1, frequencyExponent: 0 },
  );
  expect(Object.keys(pairsOf(graph))).toEqual(['a b', 'c d']);
  expect(pairsOf(common)).toEqual({ 'a b': 90, 'a c': 11, 'c d': 90 });
});

test('several batches on 1, 2 and 5 threads give the same bytes, and lose no mention', async () => {
  // Most bags are empty, and so fill the batches at little cost. Each of the others has two concepts of one family.
  const [size, bags, filled] = [300, 1_500_000, 150_000];
  const blocks = Math.ceil(mostBatchWords / (2 * bags));
  const random = new Random(1);
  const offsets = new Uint32Array(bags + 1).map((_, bag) => 2 * Math.min(bag, filled));
  const concepts = new Uint32Array(2 * filled);
  for (let at = 0; at < concepts.length; at += 2) {
    const family = 10 * random.below(size / 10);
    concepts.set([family + random.below(5), family + 5 + random.below(5)], at);
  }
  const owners = Array.from({ length: blocks }, (_, block) => new Uint32Array(bags).fill(block));
  const keys = Array.from({ length: size }, (_, id) => String(id));
  const corpus = {
    ...corpusOf(keys, []),
    blocks,
    readBlock: async (index) => ({ offsets, concepts, patients: owners[index] }),
  };
  const results = [];
  for (const threads of [1, 2, 5]) {
    const kernels = createKernels({ threads });
    const { graph, patients } = await recountBags(
      corpus,
      {},
      { passes: 1, frequencyExponent: 0.7 },
      { kernels },
    );
    expect(graph.counts.reduce((sum, count) => sum + count) / (2 * filled * blocks)).toBeCloseTo(1, 5);
    expect(new Set(patients)).toEqual(new Set([blocks]));
    results.push(Buffer.concat([graph.columns, graph.counts].map(({ buffer }) => Buffer.from(buffer))));
  }
  expect(results.map((bytes) => bytes.equals(results[0]))).toEqual([true, true, true]);
});
