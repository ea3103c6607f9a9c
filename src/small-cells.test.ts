import fc from 'fast-check';
import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { claimsSource, project } from './experiments.fixtures.js';

const isSmall = (number) => number >= 1 && number <= 10;

/** Groups of like patients, whose totals land on either side of 11. Some rows have no date, and are left out. */
const group = fc.record({
  patients: fc.integer({ min: 1, max: 25 }),
  months: fc.array(fc.uniqueArray(fc.nat(5), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 }),
  undated: fc.nat(3),
});

function claimsOf(groups) {
  const rows = groups.flatMap(({ patients, months, undated }, group) => [
    ...Array.from({ length: patients }, (_, id) =>
      months.flatMap((codes, month) =>
        codes.map((code) => `g${group}p${id},2011-0${month + 1}-17,c${code}\n`),
      ),
    ).flat(),
    ...Array(undated).fill(`g${group}p0,,c0\n`),
  ]);
  return `patient,date,code\n${rows.join('')}`;
}

/** The whole numbers in what the report says of the records. There are too few concepts for theirs to be given. */
function totalsIn(page) {
  const sections = ['summary', 'warnings', 'data'].map(
    (id) => page.split(`<section id="${id}">`)[1]?.split('</section>')[0] ?? '',
  );
  const text = sections.join(' ').replace(/<[^>]*>|&#\d+;|fewer than 11/g, ' ');
  return (text.match(/(?<![\w.])\d[\d,]*(?![\w%]|\.\d)/g) ?? []).map((one) =>
    Number(one.replaceAll(',', '')),
  );
}

test('what is passed on has no small cell, written or by subtraction', async () => {
  const common = [0, 1, 2].map((code) => ({ patients: 40, months: [[code, code + 3]], undated: 0 }));
  const seen = { totals: 0, closeTotals: 0, bounds: 0 };
  const property = fc.asyncProperty(
    fc.array(group, { maxLength: 5 }),
    fc.boolean(),
    async (groups, holds) => {
      const { at, read } = project({
        'claims.csv': claimsOf([...common, ...groups]),
        'experiment.yaml': { sources: { visits: { ...claimsSource, holdOut: holds ? 0.05 : 0 } } },
      });
      const { sources, data } = await runExperiment(at('experiment.yaml'), { out: at('run'), threads: 1 });
      await shareCounts(at('experiment.yaml'), { out: at('counts'), threads: 1 });

      const { patients, bins, heldOut } = JSON.parse(read('counts/counts.json'));
      const totals = [...totalsIn(read('run/report.html')), patients, bins, heldOut].filter(Number.isFinite);
      expect(totals.filter(isSmall)).toEqual([]);
      // So two totals are equal or differ by whole tens, which stand for anything within nine of that.
      expect(totals.filter((total) => total % 10 !== 0)).toEqual([]);
      seen.totals += totals.length;
      if (isSmall(data.visits.tables[0].rows - sources.visits.mentions)) seen.closeTotals++;

      const rows = (name) =>
        read('counts', name)
          .trimEnd()
          .split('\n')
          .slice(1)
          .map((line) => line.split('\t'));
      const concepts = new Map(
        rows('concepts.tsv').map(([key, ...counts]) => [key, counts.slice(0, 2).map(Number)]),
      );
      for (const [a, b, ...counts] of rows('pairs.tsv')) {
        const gaps = [a, b].flatMap((key) =>
          concepts.get(key).map((count, column) => count - counts[column]),
        );
        expect(
          [...counts.map(Number), ...concepts.get(a), ...concepts.get(b), ...gaps].filter(isSmall),
        ).toEqual([]);
        if (gaps.includes(11)) seen.bounds++;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12, endOnFailure: true });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});
