import { join } from 'node:path';
import { runExperiment } from 'medvec';
import { expect } from 'vitest';
import {
  claimsSource,
  medvec,
  plantedClaims,
  plantedExperiment,
  project,
} from '../src/experiments.fixtures.js';
import { pictureOf, rowsOf, test } from './report.fixtures.js';

/** A dozen embeddings, and an evaluator with more metrics than are in view. */
async function sweep() {
  const files = plantedClaims();
  const trainer = { use: 'svd', dimensions: [1, 2, 10], shift: [1, 2] };
  const { at } = project({
    ...files,
    'types.csv': files['groups.csv'].replace('group', 'type'),
    'experiment.yaml': {
      ...plantedExperiment,
      embeddings: { 'a-sweep-with-a-long-name': { source: 'visits', trainer, seed: [1, 2] } },
      evaluators: {
        ...plantedExperiment.evaluators,
        types: { use: 'conceptual-similarity', types: 'types.csv', k: 9 },
      },
    },
  });
  return { ...(await runExperiment(at('experiment.yaml'), { out: at('run') })), run: at('run') };
}

/** The text that runs off the page, or that only scrolling a box would show. */
const cutOff = (page) =>
  page.locator('main *').evaluateAll((all) =>
    all
      .filter((one) => one.checkVisibility() && !one.closest('svg'))
      .filter((one) => {
        const scrolls = globalThis.getComputedStyle(one).overflowX === 'auto';
        const hides = one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1;
        return (
          (scrolls && hides) ||
          one.getBoundingClientRect().right > globalThis.document.documentElement.clientWidth
        );
      })
      .map((one) => one.textContent.slice(0, 60)),
  );

test('a sweep shows its best at a glance, what each setting does, and what a score means', async ({
  open,
}) => {
  const { run, scores } = await sweep();
  const { page } = await open(run);
  const ndcg = scores.filter(({ metric }) => metric === 'ndcg');

  const glance = page.getByRole('region', { name: 'Scores at a glance' });
  const rows = await rowsOf(glance);
  expect(rows).toHaveLength(12);
  expect(rows[0].slice(0, 2)).toEqual([expect.stringMatching(/_dimensions-(2|10)_/), '1.000']);
  const perfect = ndcg.filter(({ value }) => value > 0.9995).map(({ subject }) => subject);
  const marked = await glance.locator('tr:has(td:nth-child(2) mark) td:first-child').allTextContents();
  expect(marked.sort()).toEqual(perfect.sort());

  const ofOne = ndcg.filter(({ subject }) => subject.includes('dimensions-1_')).map(({ value }) => value);
  const settings = await rowsOf(page.getByRole('region', { name: /^Settings of/ }));
  expect(settings.map(([name]) => name).join()).toBe(
    'dimensions: 1,dimensions: 2,dimensions: 10,shift: 1,shift: 2,seed: 1,seed: 2',
  );
  expect(Number(settings[0][1])).toBeCloseTo(ofOne.reduce((a, b) => a + b) / 4, 3);

  const card = page.locator('article').first();
  expect(await card.locator('.meaning').innerText()).toMatch(
    /^How many of a code's 9 nearest neighbours are in its group/,
  );
  expect(await card.locator('.verdict').innerText()).toMatch(
    /better than \w+ of the other 11.*At 1\.000, \S+ is better than random/,
  );
  const summary = await page.locator('#summary').innerText();
  expect(summary).toContain('medvec read visits (600 patients');
  expect(summary).toMatch(/For finding codes of the same group \(groups, ndcg\): Use \S+_dimensions-(2|10)_/);
});

test('all of it can be read on a phone, on paper and in the dark', async ({ open }) => {
  const { page, find } = await open((await sweep()).run, { viewport: { width: 390, height: 800 } });
  await find('c03');
  await page.getByLabel('Compare with').selectOption({ index: 2 });
  const more = page.locator('summary');
  await more.press('Enter');
  expect(await page.locator('article').last().isVisible()).toBe(true);
  expect(await cutOff(page)).toEqual([]);
  await more.press('Enter');

  const brightness = async () => {
    await pictureOf(page);
    return page.locator('canvas').evaluate((canvas) => {
      const red = (colour) => Number(/\d+/.exec(colour)[0]);
      const { color, backgroundColor } = globalThis.getComputedStyle(canvas);
      const copy = new globalThis.OffscreenCanvas(1, 1).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      const [map] = copy.getImageData(0, 0, 1, 1).data;
      return { text: red(color) > 128, card: red(backgroundColor) > 128, map: map > 128 };
    });
  };
  const light = { text: false, card: true, map: true };
  expect(await brightness()).toEqual(light);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toEqual({ text: true, card: false, map: false });
  expect(await page.locator('html').evaluate((html) => globalThis.getComputedStyle(html).colorScheme)).toBe(
    'light dark',
  );

  // The width of A4, within its margins.
  await page.setViewportSize({ width: 718, height: 1047 });
  await page.emulateMedia({ media: 'print' });
  expect(await brightness()).toEqual(light);
  expect(
    await page.locator('article').evaluateAll((all) => all.map((card) => card.checkVisibility())),
  ).toEqual(Array(11).fill(true));
  expect(await cutOff(page)).toEqual([]);
});

test('the rare words of a text are shown as left out', async ({ open }) => {
  const lines = Array.from({ length: 40 }, (_, line) => `fever cough ${'zy'.repeat(line + 1)}\n`);
  const { at } = project({ 'notes.txt': lines.join('') });
  await runExperiment({ sources: { notes: { use: 'text', path: at('notes.txt') } } }, { out: at('run') });
  const { page } = await open(at('run'));
  expect(await rowsOf(page.getByRole('region', { name: 'notes: system' }))).toEqual([
    ['words', '120', '100.0%', 'too rare: 40 words with 40 mentions (33.3%)'],
  ]);
  expect(await page.locator('#summary').innerText()).toContain(
    'about 30% of the mentions of words were left out',
  );
});

test('vectors against one-hot codes, and precision against coverage, are drawn', async ({ open }) => {
  const outcomes = Array.from(
    { length: 600 },
    (_, patient) => `person-${patient},${Number(patient % 10 < 3)}\n`,
  );
  const phrases = (name) => ({ path: join(import.meta.dirname, '../examples/simulated/phrases', name) });
  const { at } = project({
    ...plantedClaims(),
    'outcomes.csv': `patient,outcome\n${outcomes.join('')}`,
    'experiment.yaml': {
      sources: { visits: { ...claimsSource, holdOut: 0.3, minPatients: 3 } },
      embeddings: plantedExperiment.embeddings,
      evaluators: {
        death: {
          use: 'prediction',
          source: 'visits',
          outcomes: { path: 'outcomes.csv', indexDate: '2012-01-01' },
          sizes: [30, 100],
        },
      },
      normalisers: { complaints: { train: phrases('train.csv'), test: phrases('test.csv') } },
    },
  });
  const { scores } = await runExperiment(at('experiment.yaml'), { out: at('run') });
  const { page } = await open(at('run'));
  const valueOf = (wanted) => scores.find(({ metric }) => metric === wanted).value;

  const curve = page.getByRole('figure', { name: 'auc by number of labels' });
  expect(await curve.getByRole('listitem').allTextContents()).toEqual(['svd', 'one-hot']);
  expect(await curve.locator('circle').count()).toBe(2 * 3);
  expect(await page.locator('article').count()).toBe(await page.locator('.meaning').count());
  const [low, high] = scores.find(({ metric }) => metric === 'gain').interval;
  const standing = low > 0 ? 'better than' : high < 0 ? 'worse than' : 'level with';
  const card = page.locator('article', { has: page.getByRole('table', { name: 'death, auc', exact: true }) });
  expect(await card.locator('.verdict').innerText()).toMatch(
    new RegExp(`${standing} (\\S+ \\S+ and )?one-hot`),
  );
  expect((await rowsOf(page.getByRole('region', { name: 'death: attrition' })))[0][1]).toBe('600');

  expect(
    await page.getByRole('img', { name: 'Precision against coverage' }).locator('circle').count(),
  ).toBeGreaterThan(5);
  const [first] = await rowsOf(page.getByRole('region', { name: 'complaints: thresholds' }));
  expect(first).toEqual([
    '0',
    ...['coverage', 'answered'].map((metric) => `${(100 * valueOf(metric)).toFixed(1)}%`),
  ]);
});

test('the page and the terminal say which embedding saw the code book, and the page how an alignment fits', async ({
  open,
}) => {
  const { at, read } = project({
    ...plantedClaims(),
    'labels.csv': 'concept,label\nTest:c01,first code\nTest:c02,second code\n',
    'experiment.yaml': {
      ...plantedExperiment,
      labels: [{ path: 'labels.csv' }],
      embeddings: {
        ...plantedExperiment.embeddings,
        informed: { source: 'visits', trainer: { use: 'informed', dimensions: 10 } },
        same: { from: 'svd', align: 'svd' },
      },
    },
  });
  const { stdout } = await medvec(['run', at('experiment.yaml'), '--out', at('run')]);
  const { page } = await open(at('run'));
  for (const text of [stdout, await page.locator('#summary').innerText()])
    expect(text).toMatch(
      /informed saw the codes' names.*On groups, informed \([\d.]+\) is better than spelling/,
    );
  expect(stdout).toMatch(/^groups +ndcg +informed .* saw names/m);

  const { heldOut } = JSON.parse(read('run/results.json')).embeddings.same.aligned;
  expect(await page.locator('#embeddings p').innerText()).toMatch(
    new RegExp(
      `^same was aligned by 100 shared concepts. Of ${heldOut > 10 ? heldOut : 'fewer than 11'} held out.*100.0%.*cosine of 1.000`,
    ),
  );
});

test('the patients in the tables are those who are kept and those who are left out, by reason', async ({
  open,
  planted,
}) => {
  const { page } = await open(planted.run);
  // Before rounding, 848 = 21 + 32 + 795.
  expect(await rowsOf(page.getByRole('region', { name: 'visits: patients' }))).toEqual([
    ['in the tables', '850'],
    ['left out, with no code that could be read', '20'],
    ['left out, with only concepts that are too rare', '30'],
    ['kept', '800'],
  ]);
  expect(await page.locator('#data').innerText()).toContain('800 patients');
});
