import { expect } from 'vitest';
import { redrawn, rowsOf, test } from './report.fixtures.js';

test('the paired test gives the verdict, and the summary tells of a loss to a baseline', async ({
  open,
  planted,
}) => {
  const { page } = await open(planted.run);
  for (const [evaluator, standing] of [
    ['ahead', 'better than'],
    ['behind', 'worse than'],
  ]) {
    const { interval, baselines } = planted.results.scores.find((score) => score.evaluator === evaluator);
    // To compare the two intervals would make them level.
    expect(interval[0] < baselines.rival && baselines.rival < interval[1]).toBe(true);
    const card = page.locator('article', { has: page.getByRole('table', { name: `${evaluator}, hits` }) });
    expect(await card.locator('.verdict').innerText()).toMatch(
      new RegExp(`${standing} (random \\S+ and )?rival`),
    );
    expect((await rowsOf(card)).find(([name]) => name === 'rival').at(-1)).toBe(
      `baseline, ${evaluator === 'ahead' ? 'worse' : 'better'} by 0.010`,
    );
  }
  const summary = await page.locator('#summary').innerText();
  expect(summary).toMatch(
    /On behind, \w+ \(0\.495\) loses to the best baseline, rival \(0\.505\), by 0\.010/,
  );
  expect(summary).not.toContain('On ahead,');
});

test('a normaliser says how much is automatic, and how precise that is, beside lookup', async ({
  open,
  planted,
}) => {
  const score = (metric, value, lookup, interval) => ({
    ...{ subject: 'reactions', evaluator: 'accuracy', metric, value, interval },
    ...{ n: 1000, tooSmall: false, baselines: { lookup } },
  });
  const edit = (results) => {
    results.evaluators.accuracy = { subjects: ['reactions'], skipped: [] };
    results.scores.push(
      score('auto', 0.72, 0.55, [0.69, 0.75]),
      score('auto-precision', 0.981, 0.998, [0.97, 0.99]),
    );
    results.normalisers.reactions = {
      calibrated: true,
      holdsPhrases: false,
      confusions: [{ expected: 'Nausea', answered: 'Vomiting', count: 3 }],
      thresholds: [
        { threshold: 0, coverage: 1, accuracy: 0.85 },
        { threshold: 0.5, coverage: 0.9, accuracy: 0.91 },
        { threshold: 0.9, coverage: 0.7, accuracy: 0.985 },
      ],
    };
  };
  const { page } = await open(await redrawn(planted.run, { edit }));
  const sentence =
    'It codes 72.0% of the test phrases automatically, and 98.1% of those are right (interval 97.0% to 99.0%).';
  expect(await page.locator('#summary').innerText()).toContain(
    `${sentence} The rest go to a person. The baseline, lookup`,
  );
  const section = await page.locator('#normalisers').innerText();
  expect(section).toContain(sentence);
  expect(section).toMatch(/lookup.*It codes 55\.0%, and 99\.8% of those are right/);
  expect(section).not.toContain('Vomiting');

  const curve = page.getByRole('figure', { name: 'Precision against coverage' });
  expect(await curve.getByRole('listitem').allTextContents()).toEqual([
    'at each threshold',
    'automatic',
    'lookup',
  ]);
  const across = await curve.locator('circle').evaluateAll((dots) => dots.map((dot) => dot.cx.baseVal.value));
  const coverageAt = (x) => 1 - (0.1 * (across[0] - x)) / (across[0] - across[1]);
  expect(across.slice(3).map(coverageAt)).toEqual([expect.closeTo(0.72), expect.closeTo(0.55)]);
  expect((await rowsOf(page.getByRole('region', { name: 'reactions: thresholds' }))).at(-1)).toEqual([
    '0.9',
    '70.0%',
    '98.5%',
  ]);
});
