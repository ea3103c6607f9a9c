import { Random } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apportionMentions } from './apportion-mentions.js';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf, entriesOf, pairsOf } from './counting.fixtures.js';

test('a mention is divided among the others of its bag by their counts with it', async () => {
  // Counts: ab 3, ac 1, bc 1. In the bag of three, a and b give each other 3/4 and c 1/4; c gives each 1/2.
  const corpus = corpusOf(['a', 'b', 'c'], [[[[0, 1]], [[0, 1]], [[0, 1, 2]], [[2]]]]);
  const graph = await countCooccurrences(corpus, { per: 'bin' });
  const apportioned = await apportionMentions(corpus, graph, { priors: Float64Array.of(1, 1, 1) });
  expect(pairsOf(apportioned)).toEqual({ 'a b': 2.75, 'a c': 0.375, 'b c': 0.375 });
  expect(pairsOf(graph)).toEqual({ 'a b': 3, 'a c': 1, 'b c': 1 });
});

test.each([false, true])('agrees with a plain loop over the bags (ordered: %s)', async (ordered) => {
  const keys = [...'abcdefg'];
  const priors = Float64Array.from(keys, (_, id) => 1 / (1 + id));
  const window = 2;
  const bag = (ordered ? fc.array : fc.uniqueArray)(fc.nat(keys.length - 1), { maxLength: 7 });
  const blocksOfPatients = fc.array(fc.array(fc.array(bag, { maxLength: 3 }), { maxLength: 3 }), {
    maxLength: 5,
  });
  const property = fc.asyncProperty(blocksOfPatients, async (blocks) => {
    const corpus = corpusOf(keys, blocks, ordered);
    const graph = await countCooccurrences(corpus, { per: 'bin', window });
    const weights = keys.map(() => keys.map(() => 0));
    for (const [a, b, count] of entriesOf(graph)) weights[a][b] = count * priors[b];
    const shares = keys.map(() => keys.map(() => 0));
    for (const concepts of blocks.flat(2)) {
      concepts.forEach((a, place) => {
        const others = concepts.filter((b, at) => b !== a && (!ordered || Math.abs(at - place) <= window));
        const total = others.reduce((sum, b) => sum + weights[a][b], 0);
        for (const b of others) shares[a][b] += weights[a][b] / total;
      });
    }
    for (const [a, b, count] of entriesOf(await apportionMentions(corpus, graph, { priors, window }))) {
      expect(count).toBeCloseTo((shares[a][b] + shares[b][a]) / 2, 10);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('many batches on 1, 2 and 5 threads give the same bytes, and lose no mention', async () => {
  const [size, bags, blocks] = [300, 150_000, 7];
  const random = new Random(1);
  const block = (first) => ({
    offsets: Uint32Array.from({ length: bags + 1 }, (_, bag) => 3 * bag),
    concepts: new Uint32Array(3 * bags).map((_, at) => 3 * random.below(size / 3) + (at % 3)),
    patients: new Uint32Array(bags).map((_, bag) => first + (bag >> 2)),
  });
  const once = block(0);
  const keys = Array.from({ length: size }, (_, id) => String(id));
  const corpus = {
    ...corpusOf(keys, []),
    blocks,
    readBlock: async (index) => ({
      ...once,
      patients: once.patients.map((patient) => patient + index * bags),
    }),
  };
  const priors = Float64Array.from(keys, () => 0.1 + random.float());
  const results = [];
  for (const threads of [1, 2, 5]) {
    const kernels = createKernels({ threads });
    const graph = await countCooccurrences(corpus, { per: 'bin', balanced: true }, { kernels });
    const { counts } = await apportionMentions(corpus, graph, { priors, kernels });
    for (const values of [graph.counts, counts])
      expect(values.reduce((sum, count) => sum + count)).toBeCloseTo(3 * bags * blocks, 3);
    results.push(
      Buffer.concat([graph.columns, graph.counts, counts].map(({ buffer }) => Buffer.from(buffer))),
    );
  }
  expect(results.map((bytes) => bytes.equals(results[0]))).toEqual([true, true, true]);
});
