import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runExperiment } from 'medvec';
import { expect, onTestFinished } from 'vitest';
import { launchChromium } from '../bench/harness/chromium.js';
import { medvec, plantedClaims, plantedExperiment, project } from '../src/experiments.fixtures.js';

export const hostile = '</script><img src=x onerror=alert(1)><!--';

/** The planted claims, in which codes from 50 up are drugs, with markup in a label, a group and a metric. */
export async function plantedReport() {
  const files = plantedClaims();
  const systemOf = (code) => (Number(code) < 50 ? 'Test' : 'Drug');
  const [table] = plantedExperiment.sources.visits.tables;
  const { at } = project({
    'claims.csv': files['claims.csv']
      .replace('code', 'code,system')
      .replace(/,c(\d\d)$/gm, (cell, code) => `${cell},${systemOf(code)}`),
    'groups.csv': files['groups.csv'].replaceAll(',g3', `,${hostile}`),
    'labels.csv': `concept,label\nTest:c03,Ménière's disease\nDrug:c53,${hostile}\nTest:c13,"=1+2, or more"\n`,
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
  const measurements = [{ metric: hostile, meaning: hostile, task: hostile, value: 1, n: 100 }];
  const create = () => ({
    evaluate: () => measurements,
    baselines: async () => ({ [hostile]: measurements }),
  });
  await runExperiment(at('experiment.yaml'), {
    out: at('run'),
    plugins: [{ kind: 'evaluator', name: 'marked', create }],
  });
  expect(await medvec(['report', at('run'), '--map', 'svd', 'other'])).toMatchObject({ status: 0 });
  return at('run');
}

/** Opens a run's report. The test fails if the page asks for anything, logs anything or throws. */
export async function openReport(run, options = {}) {
  const browser = await launchChromium();
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const url = pathToFileURL(join(run, 'report.html')).href;
  const complaints = [];
  context.on('request', (request) => !request.url().startsWith(url) && complaints.push(request.url()));
  context.on('console', (message) => complaints.push(message.text()));
  context.on('weberror', (error) => complaints.push(error.error().message));
  context.on('dialog', (dialog) => complaints.push(dialog.message()));
  onTestFinished(async () => {
    await browser.close();
    expect(complaints).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);

  const searchBox = page.getByRole('combobox', { name: 'Find a concept' });
  const search = async (text) => {
    await searchBox.fill(text);
    return page
      .locator('#matches [role=option]')
      .evaluateAll((all) => all.map((one) => one.lastChild.textContent || one.textContent));
  };
  return {
    page,
    url,
    /** The keys that the box offers. */
    search,
    async find(text) {
      await search(text);
      await searchBox.press('Enter');
    },
    heading: () => page.locator('#concept h3').textContent(),
    keysIn: (name) =>
      page
        .getByRole('list', { name, exact: true })
        .getByRole('checkbox')
        .evaluateAll((boxes) => boxes.map((box) => box.value)),
  };
}

/** The canvas as it is painted, once it has caught up. */
export function pictureOf(page) {
  return page.locator('canvas').evaluate(async (canvas) => {
    for (let frame = 0; frame < 3; frame++) await new Promise(globalThis.requestAnimationFrame);
    return canvas.toDataURL();
  });
}
