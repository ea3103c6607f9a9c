// What a user gets: the packed package, installed in an empty folder outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { data } from './data.js';
import { follow } from './follow-page.js';
import { checkout, codeBlocks, isRun, pages } from './manual.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-installed-'));
const at = (...parts) => join(folder, ...parts);
const write = (name, text) => writeFileSync(at(name), text);

// npm puts the checkout's own programs on the PATH.
const ownPath = process.env.PATH.split(delimiter).filter((entry) => !entry.startsWith(checkout));
const env = {
  ...process.env,
  MEDVEC_DATA: data(),
  PATH: [at('node_modules/.bin'), ...ownPath].join(delimiter),
};
const run = async (program, words, cwd = folder) =>
  (await promisify(execFile)(program, words, { cwd, env })).stdout;

/** Follows a page, holds it to the output that it shows, and gives all that was printed. */
async function check(page, cwd = folder) {
  const { filled, printed } = await follow(page, { cwd, env });
  await expect(filled).toMatchFileSnapshot(join(checkout, page));
  return printed;
}

let recipes;

beforeAll(async () => {
  for (const source of [checkout, join(checkout, 'examples/plugin')]) {
    await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], source);
  }
  const tarballs = readdirSync(folder).map((name) => `./${name}`);
  write('package.json', '{ "private": true }');
  await run('npm', ['install', '--no-audit', '--prefer-offline', ...tarballs]);
  recipes = await follow('docs/recipes.md', { cwd: folder, env });
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the README prints what it shows, and finds metformin for diabetes', async () => {
  mkdirSync(at('readme'));
  expect(await check('README.md', at('readme'))).toContain('METFORMIN');
});

test('the recipes print what they show, and their answers are right', async () => {
  await expect(recipes.filled).toMatchFileSnapshot(join(checkout, 'docs/recipes.md'));
  expect(recipes.printed).toMatch(/heart failure[^]*furosemide/);
  expect(recipes.printed).toMatch(/code IN \(\s*'25000',\s*'25060'\s*\)/);
  expect(recipes.printed).toMatch(/^4,no muscle pain,,,,,\d+ \(Myalgia\)/m);
  expect(recipes.printed).toContain('Angelman');
  expect(recipes.printed).toContain('albuterol');
});

const buildingOnRecipes = pages.filter(
  (page) => !['README.md', 'docs/recipes.md'].includes(page) && codeBlocks(page).some(isRun),
);

test.each(buildingOnRecipes)('%s runs, and prints what it shows', async (page) => {
  await check(page);
});

test('the example plugin runs by name, and passes its own tests', async () => {
  write(
    'plugin.yaml',
    `plugins: [medvec-plugin-reciprocity]
embeddings: { mine: { file: runs/experiment/embeddings/default.txt } }
evaluators: { mutual: { use: reciprocity, k: 5 } }`,
  );
  expect(await run('medvec', ['run', 'plugin.yaml'])).toMatch(
    /mutual +reciprocity +mine +0\.\d+ +0\.\d+ to /,
  );
  cpSync(join(checkout, 'examples/plugin'), at('plugin'), { recursive: true });
  expect(await run('npm', ['test'], at('plugin'))).toMatch(/pass 2/);
});

test('a plain evaluator reads a source, from outside the checkout', async () => {
  cpSync(join(checkout, 'examples/source-evaluator/cohesion.mjs'), at('cohesion.mjs'));
  const experiment = readFileSync(at('predict.yaml'), 'utf8').replace(/^evaluators:[^]*/m, 'evaluators:\n');
  write(
    'cohesion.yaml',
    `${experiment}  cohesion: { use: cohesion, source: claims }\nplugins: [./cohesion.mjs]\n`,
  );
  await run('medvec', ['run', 'cohesion.yaml']);
  const { scores, sources } = JSON.parse(readFileSync(at('runs/cohesion/results.json'), 'utf8'));
  const { value, n, baselines } = scores.find(
    ({ metric, subject }) => metric === 'cosine' && subject === 'default',
  );
  expect(n).toBeGreaterThan(sources.claims.patients / 2);
  expect(value).toBeGreaterThan(baselines.random + 0.1);
});

test('the types accept a right config and refuse a wrong one', async () => {
  write(
    'typed.mts',
    `import { runExperiment } from 'medvec';
import { definePlugin, Options, Type } from 'medvec/plugin';
import { checkPlugin } from 'medvec/testing';

const run = await runExperiment({ embeddings: { a: { source: 's', trainer: { use: 'svd', shift: [1, 10] } } } });
export const similarity: number = run.embeddings.a.neighbours('250.00')[0].similarity;
// @ts-expect-error There is no such trainer.
await runExperiment({ embeddings: { a: { source: 's', trainer: { use: 'skipgam' } } } });
// @ts-expect-error That option is a number.
await runExperiment({ sources: { s: { use: 'claims', minPatients: 'many' } } });

const plugin = definePlugin({
  kind: 'evaluator',
  name: 'constant',
  options: Options({ value: Type.Number() }),
  create: ({ value }) => ({ evaluate: () => [{ metric: 'constant', value, n: 1 }] }),
});
await checkPlugin(plugin, { value: 1 });
await runExperiment({ evaluators: { a: { use: 'constant', value: 1 } } }, { plugins: [plugin] });
`,
  );
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 typed.mts';
  await expect(run(join(checkout, 'node_modules/.bin/tsc'), flags.split(' '))).resolves.toBe('');
});

test('the package names no workspace, since anyone could publish one under that name', () => {
  const installed = at('node_modules/medvec');
  const files = readdirSync(installed, { recursive: true }).filter((name) =>
    /(\.js|\.d\.ts|^package\.json)$/.test(name),
  );
  expect(files).toContain('dist/plugin/index.d.ts');
  expect(files.filter((name) => /['"]@medvec\//.test(readFileSync(join(installed, name), 'utf8')))).toEqual(
    [],
  );
  expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.md'), 'utf8')).toContain('## commander');
});
