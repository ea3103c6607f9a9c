import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apportionMentions } from './apportion-mentions.js';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf, entriesOf, pairsOf } from './counting.fixtures.js';

test('a mention votes for its companions by how often it meets them', async () => {
  // Counts: ab 3, ac 1, bc 1. In the bag of three, a and b give each other 3/4 and c 1/4; c gives each 1/2.
  const corpus = corpusOf(['a', 'b', 'c'], [[[[0, 1]], [[0, 1]], [[0, 1, 2]], [[2]]]]);
  const graph = await countCooccurrences(corpus, { per: 'bin' });
  const apportioned = await apportionMentions(corpus, graph, { appeal: Float64Array.of(1, 1, 1) });
  expect(pairsOf(apportioned)).toEqual({ 'a b': 2.75, 'a c': 0.375, 'b c': 0.375 });
  expect(pairsOf(graph)).toEqual({ 'a b': 3, 'a c': 1, 'b c': 1 });
});

test.each([false, true])('agrees with a plain loop over the bags (ordered: %s)', async (ordered) => {
  const keys = [...'abcdefg'];
  const appeal = Float64Array.from(keys, (_, id) => 1 / (1 + id));
  const window = 2;
  const bag = (ordered ? fc.array : fc.uniqueArray)(fc.nat(keys.length - 1), { maxLength: 7 });
  const blocksOfPatients = fc.array(fc.array(fc.array(bag, { maxLength: 3 }), { maxLength: 3 }), {
    maxLength: 5,
  });
  const property = fc.asyncProperty(blocksOfPatients, async (blocks) => {
    const corpus = corpusOf(keys, blocks, ordered);
    const graph = await countCooccurrences(corpus, { per: 'bin', window });
    const claims = keys.map(() => keys.map(() => 0));
    for (const [a, b, count] of entriesOf(graph)) claims[a][b] = count * appeal[b];
    const votes = keys.map(() => keys.map(() => 0));
    for (const concepts of blocks.flat(2)) {
      concepts.forEach((a, place) => {
        const others = concepts.filter((b, at) => b !== a && (!ordered || Math.abs(at - place) <= window));
        const claimed = others.reduce((sum, b) => sum + claims[a][b], 0);
        for (const b of others) votes[a][b] += claims[a][b] / claimed;
      });
    }
    for (const [a, b, count] of entriesOf(await apportionMentions(corpus, graph, { appeal, window }))) {
      expect(count).toBeCloseTo((votes[a][b] + votes[b][a]) / 2, 10);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
