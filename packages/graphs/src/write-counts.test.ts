import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../../src/experiments.fixtures.js';
import { countCooccurrences } from './count-cooccurrences.js';
import { countPatients } from './count-patients.js';
import { corpusOf } from './counting.fixtures.js';
import { writeCounts } from './write-counts.js';

const keys = ['X:0', 'X:1', 'X:2', 'X:3', 'X:4', 'X:5'];
const times = (count, value) => Array(count).fill(value);

/** `patients` is a list of each patient's bags. */
async function release(patients, folder = join(project().folder, 'counts')) {
  const corpus = corpusOf(keys, [patients]);
  const counts = {
    perBin: await countCooccurrences(corpus, { per: 'bin' }),
    perPatient: await countCooccurrences(corpus, { per: 'patient' }),
    patients: await countPatients(corpus),
  };
  await writeCounts(folder, {
    counts,
    interval: 'all',
    minPatients: 11,
    patients: corpus.patients,
    bins: corpus.bags,
  });
  const text = (name) => readFileSync(join(folder, name), 'utf8');
  const rows = (name) =>
    text(name)
      .split('\n')
      .slice(1, -1)
      .map((line) => line.split('\t', 4).map((cell) => Number(cell.replace('X:', ''))));
  return {
    concepts: rows('concepts.tsv'),
    pairs: rows('pairs.tsv'),
    leftOut: JSON.parse(text('counts.json')).leftOut,
  };
}

test('a release holds no small cell, direct or by difference, and withholds nothing else', async () => {
  const bag = fc.uniqueArray(fc.nat(3), { minLength: 1 });
  // Groups of like patients make totals that land on either side of 11, and differences of exactly 0.
  const group = fc.tuple(fc.integer({ min: 1, max: 13 }), fc.array(bag, { minLength: 1, maxLength: 3 }));
  const seen = { released: 0, small: 0, bound: 0, boundTooSmall: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(group, { maxLength: 7 }), async (groups) => {
      const patients = [...times(22, [[4, 5]]), ...groups.flatMap(([count, bags]) => times(count, bags))];
      const holds = (ids) => (bag) => ids.every((id) => bag.includes(id));
      const having = (...ids) => patients.filter((bags) => bags.some(holds(ids))).length;
      const bins = (...ids) => patients.flat().filter(holds(ids)).length;
      const isSmall = (cell) => cell >= 1 && cell <= 10;
      const { concepts, pairs, leftOut } = await release(patients);

      const stated = new Map(concepts.map(([id, count]) => [id, count]));
      const cells = pairs.flatMap(([a, b, both, inBins]) => [
        both,
        inBins,
        stated.get(a) - both,
        stated.get(b) - both,
        bins(a) - inBins,
        bins(b) - inBins,
      ]);
      expect([...stated.values(), ...cells, ...Object.values(leftOut)].filter(isSmall)).toEqual([]);

      const common = [...keys.keys()].filter((id) => having(id) > 10);
      const expected = [];
      for (const [a, b] of common.flatMap((a) => common.filter((b) => a < b).map((b) => [a, b]))) {
        const both = having(a, b);
        if (both <= 10) seen.small++;
        else if (Math.min(having(a), having(b)) - both <= 10) {
          const bound = Math.min(having(a), having(b)) - 11;
          if (bound <= 10) seen.boundTooSmall++;
          else seen.bound += Math.sign(expected.push([a, b, bound, Math.floor((bins(a, b) * bound) / both)]));
        } else expected.push([a, b, both, bins(a, b)]);
      }
      seen.released += expected.length - 1;
      expect(pairs).toEqual(expected);
      expect([...stated]).toEqual(common.map((id) => [id, having(id)]));
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});

test('one patient with thirty refills does not pass, and what was left out is not told exactly', async () => {
  const { pairs, leftOut } = await release([
    ...times(22, [[0, 1]]),
    ...times(22, [[2], [3]]),
    times(30, [2, 3, 4]),
  ]);
  expect(pairs).toEqual([[0, 1, 11, 11]]);
  expect(leftOut).toEqual({ concepts: 'fewer than 11', pairs: 'fewer than 11' });
});

test('nothing is written where no pair passes, and nothing is replaced', async () => {
  const { folder } = project({ 'earlier/notes.txt': '' });
  await expect(release(times(10, [[0, 1]]), join(folder, 'new'))).rejects.toThrow(
    /No pair of concepts passes/,
  );
  await expect(release(times(22, [[0, 1]]), join(folder, 'earlier'))).rejects.toThrow(/not an empty folder/);
  expect(readdirSync(folder, { recursive: true })).toEqual(['earlier', join('earlier', 'notes.txt')]);
});

test.each([55, 60])(
  "a drug's pair with its disease, in %i of its 60 patients, is released as 49",
  async (both) => {
    const twice = (bag) => [bag, bag];
    const { pairs } = await release([
      ...times(both, twice([0, 1])),
      ...times(60 - both, [[0]]),
      ...times(300, [[1]]),
    ]);
    expect(pairs).toEqual([[0, 1, 49, 98]]);
  },
);
