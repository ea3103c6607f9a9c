import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf, entriesOf, pairsOf } from './counting.fixtures.js';

const range = (length) => Array.from({ length }, (_, i) => i);
const oneBag = (size) => corpusOf(range(size).map(String), [[[range(size)]]]);

function countByPlainLoops(size, patients, { per, balanced, window, minPairPatients }) {
  const matrix = range(size).map(() => new Array(size).fill(0));
  const having = range(size).map(() => new Array(size).fill(0));
  for (const bags of patients) {
    const seen = new Set();
    for (const bag of bags) {
      bag.forEach((a, i) =>
        bag.forEach((b, j) => {
          if (a === b || Math.abs(i - j) > window || (per === 'patient' && seen.has(`${a} ${b}`))) return;
          if (!seen.has(`${a} ${b}`)) having[a][b]++;
          seen.add(`${a} ${b}`);
          matrix[a][b] += balanced ? 1 / Math.min(bag.length - 1, 2 * window) : 1;
        }),
      );
    }
  }
  return matrix.flatMap((row, a) =>
    row.flatMap((count, b) => (having[a][b] >= minPairPatients ? [[a, b, expect.closeTo(count, 5)]] : [])),
  );
}

describe('countCooccurrences', () => {
  const first = [[0, 1, 2], [1, 0], [3]];
  const second = [[0, 1], [2]];
  const visits = corpusOf([...'abcd'], [[first, second]]);

  it.each([
    [{ per: 'bin' }, { 'a b': 3, 'a c': 1, 'b c': 1 }],
    [{ per: 'bin', minPairPatients: 2 }, { 'a b': 3 }],
    [{ per: 'bin', minPairPatients: 3 }, {}],
    [{ per: 'patient' }, { 'a b': 2, 'a c': 1, 'b c': 1 }],
    [
      { per: 'bin', balanced: true },
      { 'a b': 2.5, 'a c': 0.5, 'b c': 0.5 },
    ],
    [
      { per: 'bin', window: 1 },
      { 'a b': 3, 'a c': 1, 'b c': 1 },
    ],
  ])('counts bags %j', async (counting, pairs) => {
    expect(pairsOf(await countCooccurrences(visits, counting))).toEqual(pairs);
  });

  it('counts places within the window of a sequence, and never a concept with itself', async () => {
    const text = corpusOf([...'abc'], [[[[0, 1, 0, 0, 2]]]], true);
    expect(pairsOf(await countCooccurrences(text, { per: 'bin', window: 2 }))).toEqual({
      'a b': 3,
      'a c': 2,
    });
  });

  it('agrees with plain loops, in both triangles and in column order', async () => {
    const concept = fc.integer({ min: 0, max: 11 });
    const blocks = fc.array(fc.array(fc.array(fc.array(concept), { maxLength: 3 }), { maxLength: 3 }));
    const counting = fc
      .tuple(
        fc.constantFrom({ per: 'bin' }, { per: 'patient' }, { per: 'bin', balanced: true }),
        fc.constantFrom(1, 2, 3),
      )
      .map(([kind, minPairPatients]) => ({ ...kind, minPairPatients }));
    const window = fc.constantFrom(1, 3, Infinity);
    const agrees = fc.asyncProperty(blocks, counting, window, async (sequences, counting, window) => {
      const ordered = window < Infinity;
      const asGiven = (bag) => (ordered ? bag : [...new Set(bag)]);
      const blocks = sequences.map((block) => block.map((bags) => bags.map(asGiven)));
      const corpus = corpusOf(range(12).map(String), blocks, ordered);
      const graph = await countCooccurrences(corpus, { ...counting, window });
      expect(entriesOf(graph)).toEqual(countByPlainLoops(12, blocks.flat(), { ...counting, window }));
    });
    await fc.assert(agrees, { seed: 1 });
  });

  it('pairs every concept of a large bag with every other', async () => {
    const { rowStarts, counts } = await countCooccurrences(oneBag(1500), { per: 'bin' });
    expect([...rowStarts]).toEqual(range(1501).map((row) => row * 1499));
    expect(counts.every((count) => count === 1)).toBe(true);
  });

  it('deals an outsized bag into parts, in which every concept keeps its whole count', async () => {
    const shuffled = range(2001).map((i) => (i * 7) % 2001);
    const corpus = corpusOf(range(2001).map(String), [[[[1, 0], shuffled]]]);
    const { rowStarts, columns, counts } = await countCooccurrences(corpus, { per: 'bin', balanced: true });
    const rowOf = (values, row) => [...values.subarray(rowStarts[row], rowStarts[row + 1])];
    expect(rowOf(columns, 0)).toEqual([1, ...range(400).map((i) => 5 * (i + 1))]);
    expect(rowOf(columns, 2)).toEqual(range(399).map((i) => 7 + 5 * i));
    const totals = range(2001).map((row) => rowOf(counts, row).reduce((sum, count) => sum + count));
    expect(totals.map((total) => total.toFixed(3))).toEqual(
      range(2001).map((row) => (row < 2 ? '2.000' : '1.000')),
    );
  });

  it('stops part way when cancelled', async () => {
    const controller = new AbortController();
    const watch = { signal: controller.signal, progress: () => controller.abort(new Error('Stopped')) };
    await expect(countCooccurrences(oneBag(4000), { per: 'bin' }, watch)).rejects.toThrow('Stopped');
  });
});
