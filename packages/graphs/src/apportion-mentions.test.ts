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
