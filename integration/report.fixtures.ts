import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runExperiment } from 'medvec';
import { expect, onTestFinished, test as plainTest } from 'vitest';
import { launchChromium } from '../bench/harness/chromium.js';
import { medvec, plantedClaims, plantedExperiment, project } from '../src/experiments.fixtures.js';

export const hostile = '</script><img src=x onerror=alert(1)><!--';
export const phone = { viewport: { width: 390, height: 660 } };

const times = (count, bagOf) => Array.from({ length: count }, (_, patient) => bagOf(patient));
const plantedRows = plantedClaims()['claims.csv'].match(/c\d\d$/gm);

/** Each patient's one bag. First come the planted claims, in which codes from 50 up are drugs. */
export const bagsOfReport = [
  ...times(600, (patient) =>
    plantedRows
      .slice(4 * patient, 4 * patient + 4)
      .map((code) => `${code < 'c50' ? 'Test' : 'Drug'}:${code}`),
  ),
  ...times(180, (patient) =>
    [
      patient < 120 && 'Test:x1',
      patient >= 60 && 'Drug:x2',
      patient < 40 && 'Drug:x3',
      'Test:x4',
      patient >= 114 && 'Drug:x5',
    ].filter(Boolean),
  ),
  ...times(15, () => ['Test:alone']),
  ...times(32, (patient) => [`Test:rare${patient}`]),
  ...times(21, () => ['Test:']),
];

const labels = {
  'Test:c03': "Ménière's disease",
  'Drug:c53': hostile,
  'Test:c13': '"=1+2, or more"',
  'Test:c04': 'Chronic hepatitis B',
  'Test:c05': 'Acute hepatitis C',
  'Test:alone': 'Lonely finding',
};

/** Its queries vary far more than the subjects' lead over the baseline does. */
function pairedEvaluator(name, lead) {
  const measure = (shift) => {
    const values = times(100, (query) => query / 100 + shift);
    return [
      {
        metric: 'hits',
        value: 0.495 + shift,
        n: 100,
        queries: { ids: values.map((_, id) => `${id}`), values },
      },
    ];
  };
  const baselines = async () => ({ rival: measure(-lead), random: measure(-0.4) });
  return { kind: 'evaluator', name, create: () => ({ evaluate: () => measure(0), baselines }) };
}

/** A run of three embeddings, of which `svd` and `other` are drawn, with markup in a label, a group and a metric. */
async function runPlanted(folder) {
  const write = (name, lines) => {
    writeFileSync(join(folder, name), lines.join('\n'));
    return join(folder, name);
  };
  const rows = bagsOfReport.flatMap((bag, patient) =>
    bag.map((key) => `p${patient},${key.replace(':', ',')}`),
  );
  const table = {
    path: write('claims.csv', ['patient,system,code', ...rows]),
    patient: 'patient',
    codes: [{ system: { column: 'system' }, columns: 'code' }],
  };
  const groups = write('groups.csv', [plantedClaims()['groups.csv'].replaceAll(',g3', `,${hostile}`)]);
  const { svd } = plantedExperiment.embeddings;
  const config = {
    labels: [{ path: write('labels.csv', ['concept,label', ...Object.entries(labels).map(String)]) }],
    sources: { visits: { use: 'claims', tables: [table] } },
    embeddings: {
      svd: { ...svd, trainer: { ...svd.trainer, dimensions: 12 } },
      other: { source: 'visits', trainer: { use: 'skipgram', dimensions: 8 } },
      spare: { source: 'visits', trainer: { use: 'skipgram', dimensions: 4 } },
    },
    evaluators: {
      groups: { ...plantedExperiment.evaluators.groups, groups },
      ...Object.fromEntries(['ahead', 'behind', 'marked'].map((use) => [use, { use }])),
    },
  };
  const measurements = [{ metric: hostile, meaning: hostile, task: hostile, value: 1, n: 100 }];
  const create = () => ({
    evaluate: () => measurements,
    baselines: async () => ({ [hostile]: measurements }),
  });
  const plugins = [
    pairedEvaluator('ahead', 0.01),
    pairedEvaluator('behind', -0.01),
    { kind: 'evaluator', name: 'marked', create },
  ];
  const run = join(folder, 'run');
  const results = await runExperiment(config, { out: run, plugins });
  rmSync(table.path);
  return { run, results };
}

/** A copy of a run folder, whose report is drawn again after any change to its results. */
export async function redrawn(run, { map = [], edit = undefined }) {
  const copy = project().at('run');
  cpSync(run, copy, { recursive: true });
  const results = JSON.parse(readFileSync(join(copy, 'results.json'), 'utf8'));
  edit?.(results);
  writeFileSync(join(copy, 'results.json'), JSON.stringify(results));
  const { status, stderr } = await medvec(['report', copy, ...(map.length > 0 ? ['--map', ...map] : [])]);
  expect(status, stderr).toBe(0);
  return copy;
}

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from the pattern. */
/** Tests that share one browser and one run. */
export const test = plainTest
  .extend('browser', { scope: 'worker' }, async ({}, { onCleanup }) => {
    const browser = await launchChromium();
    onCleanup(() => browser.close());
    return browser;
  })
  .extend('planted', { scope: 'worker' }, ({}, { onCleanup }) => {
    const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
    onCleanup(() => rmSync(folder, { recursive: true, force: true }));
    return runPlanted(folder);
  })
  .extend(
    'open',
    ({ browser }) =>
      (run, options) =>
        openReport(browser, run, options),
  );

/** Opens a run's report. The test fails if the page asks for anything, logs anything or throws. */
async function openReport(browser, run, { hash = '', ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const url = pathToFileURL(join(run, 'report.html')).href;
  const complaints = [];
  context.on('request', (request) => !request.url().startsWith(url) && complaints.push(request.url()));
  context.on('console', (message) => complaints.push(message.text()));
  context.on('weberror', (error) => complaints.push(error.error().message));
  context.on('dialog', (dialog) => complaints.push(dialog.message()));
  onTestFinished(async () => {
    await context.close();
    expect(complaints).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url + hash);

  const searchBox = page.getByRole('combobox', { name: 'Find a concept' });
  const search = async (text) => {
    await searchBox.fill(text);
    return page
      .locator('#matches [role=option]')
      .evaluateAll((all) => all.map((one) => one.lastChild.textContent || one.firstChild.textContent));
  };
  const keysIn = (name) =>
    page
      .getByRole('list', { name, exact: true })
      .getByRole('checkbox')
      .evaluateAll((boxes) => boxes.map((box) => box.value));
  return {
    page,
    url,
    searchBox,
    /** The keys that the box offers. */
    search,
    async find(text) {
      await search(text);
      await searchBox.press('Enter');
    },
    heading: () => page.locator('#concept h3').textContent(),
    keysIn,
    ticked: () => keysIn('Code list'),
  };
}

export const rowsOf = (table) =>
  table
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The canvas as it is painted, once it has caught up. */
export function pictureOf(page) {
  return page.locator('canvas').evaluate(async (canvas) => {
    for (let frame = 0; frame < 3; frame++) await new Promise(globalThis.requestAnimationFrame);
    return canvas.toDataURL();
  });
}
