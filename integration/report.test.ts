import { pathToFileURL } from 'node:url';
import { runExperiment } from 'medvec';
import { expect, onTestFinished, test } from 'vitest';
import { medvec, plantedClaims, plantedExperiment, project } from '../src/experiments.fixtures.js';
import { launchChromium } from '../bench/harness/chromium.js';

const hostile = '</script><img src=x onerror=alert(1)><!--';

/** The planted claims, in which codes from 50 up are drugs, with markup in a label, a group and a metric. */
async function openReport(viewport, ...words) {
  const files = plantedClaims();
  const systemOf = (code) => (Number(code) < 50 ? 'Test' : 'Drug');
  const [table] = plantedExperiment.sources.visits.tables;
  const { at } = project({
    'claims.csv': files['claims.csv']
      .replace('code', 'code,system')
      .replace(/,c(\d\d)$/gm, (cell, code) => `${cell},${systemOf(code)}`),
    'groups.csv': files['groups.csv'].replaceAll(',g3', `,${hostile}`),
    'labels.csv': `concept,label\nTest:c03,Ménière's disease\nDrug:c53,${hostile}\n`,
    'experiment.yaml': {
      labels: [{ path: 'labels.csv' }],
      sources: {
        visits: {
          use: 'claims',
          tables: [{ ...table, codes: [{ system: { column: 'system' }, columns: 'code' }] }],
        },
      },
      embeddings: {
        ...plantedExperiment.embeddings,
        other: { source: 'visits', trainer: { use: 'skipgram', dimensions: 8 } },
      },
      evaluators: { ...plantedExperiment.evaluators, marked: { use: 'marked' } },
    },
  });
  const measurements = [{ metric: hostile, value: 1, n: 1 }];
  const create = () => ({
    evaluate: () => measurements,
    baselines: async () => ({ [hostile]: measurements }),
  });
  await runExperiment(at('experiment.yaml'), {
    out: at('run'),
    plugins: [{ kind: 'evaluator', name: 'marked', create }],
  });
  expect(await medvec(['report', at('run'), '--map', 'svd', ...words])).toMatchObject({ status: 0 });

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport });
  const url = pathToFileURL(at('run/report.html')).href;
  const complaints = [];
  page.on('request', (request) => request.url() !== url && complaints.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('dialog', (dialog) => complaints.push(dialog.message()));
  await page.goto(url);
  const neighbours = (system) =>
    page
      .getByRole('list', { name: `Nearest in ${system}` })
      .locator('small, .name')
      .allTextContents();
  return { page, complaints, neighbours, heading: () => page.locator('#concept h3').textContent() };
}

test('one can search, click and read neighbours, offline, and markup stays text', async () => {
  const { page, complaints, neighbours, heading } = await openReport({ width: 1280, height: 900 }, 'other');
  await page.getByRole('combobox', { name: 'Find a concept' }).fill('menieres');
  await page.getByRole('option', { name: /Ménière/ }).click();
  expect(await heading()).toBe("Ménière's disease");
  expect((await neighbours('Test')).filter(Boolean).slice(0, 4).sort()).toEqual([
    'Test:c13',
    'Test:c23',
    'Test:c33',
    'Test:c43',
  ]);

  await page.getByRole('button', { name: hostile }).click();
  expect(await heading()).toBe(hostile);

  // The chosen concept is in the middle of the canvas.
  const canvas = page.locator('canvas');
  await canvas.press('Escape');
  expect(await page.locator('#concept h3').count()).toBe(0);
  await canvas.hover();
  expect(await page.getByRole('tooltip').textContent()).toContain(hostile);
  await canvas.click();
  expect(await heading()).toBe(hostile);

  await page.getByLabel('Colour by').selectOption('groups of groups');
  expect(await page.locator('#legend li').allTextContents()).toContain(hostile);
  await page.getByLabel('Embedding', { exact: true }).selectOption('other');
  expect(await page.locator('#map-note').textContent()).toBe('The 100 concepts of other.');
  expect(await heading()).toBe(hostile);

  expect(await page.locator('#scores h4').last().textContent()).toContain(hostile);
  expect(await page.getByRole('img', { name: 'Loss during training' }).count()).toBe(1);
  expect(await page.locator('img').count()).toBe(0);
  expect(complaints).toEqual([]);
});

test('it works by keyboard alone, and fits a phone', async () => {
  const { page, complaints, heading } = await openReport({ width: 360, height: 740 });
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press('Tab');
      if (await page.evaluate((wanted) => globalThis.document.activeElement.matches(wanted), selector))
        return;
    }
    throw new Error(`Tab never reaches ${selector}.`);
  };
  const picture = () => page.locator('canvas').screenshot();

  await tabTo('#search');
  await page.keyboard.type('c1');
  await page.keyboard.press('ArrowDown');
  const second = await page.locator('#matches li').nth(1).textContent();
  await page.keyboard.press('Enter');
  expect(await heading()).toBe(second);

  await tabTo('canvas');
  for (const key of ['+', 'ArrowLeft', '0']) {
    const before = await picture();
    await page.keyboard.press(key);
    await expect.poll(async () => (await picture()).equals(before)).toBe(false);
  }
  await tabTo('#concept button');
  await page.keyboard.press('Enter');
  expect(await heading()).not.toBe(second);

  expect(await page.evaluate(() => globalThis.document.documentElement.scrollWidth)).toBe(360);
  expect(complaints).toEqual([]);
});
