// What a user gets: the packed package, installed in an empty folder outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { data } from './data.js';
import { follow } from './follow-page.js';
import { checkout, codeBlocks, continuesFrom, find, isRun, pages } from './manual.js';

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

const followed = new Map();

/** Follows a page, once, in a folder of its own. That is empty, unless the page continues from a guide. */
function followOnce(page) {
  async function start() {
    const cwd = at('pages', page.replaceAll('/', '-'));
    const earlier = continuesFrom(page);
    if (earlier) cpSync((await followOnce(earlier)).cwd, cwd, { recursive: true });
    else mkdirSync(cwd, { recursive: true });
    return { cwd, ...(await follow(page, { cwd, env })) };
  }
  if (!followed.has(page)) followed.set(page, start());
  return followed.get(page);
}

/** What must be printed, whatever the scores are. Renewing a page's output cannot change these. */
const results = {
  'README.md': [/METFORMIN|GLIPIZIDE|PIOGLITAZONE/],
  'docs/guides/first-run.md': [/Nearest to .*heart failure[^]*furosemide/],
  'docs/guides/code-list.md': [/'40291'[^]*'4254'[^]*LIKE '428_'/, /^(?![^]*'(40290|4271|E8726)')/],
  'docs/guides/carrying-lists.md': [/I48\.0 .*backward only/, /'I480'[^]*'I4891'/],
  'docs/guides/related.md': [/Label\nICD9CM:427\.31 /, /^ICD10CM:I25 +230 +\S+ +66 +30 /m],
  'docs/guides/prediction.md': [
    /^diabetes +gain +default +\S+ +-0\.\d+ to 0\./m,
    /^patient,side,concepts,known,v1,/m,
  ],
  'docs/guides/adverse-events.md': [
    /^1,headache and nausea,\d+,(Headache|Nausea),.*,auto,/m,
    /^3,no muscle pain,,.*\(Myalgia\).*,none,/m,
    /^4,my legs feel like jelly,,.*,review,/m,
    /by your overrides[^]*Muscle weakness[^]*Not an event/,
  ],
  'docs/guides/notes-and-claims.md': [
    /Fever .* negated/,
    /Pneumonia .* uncertain/,
    /Asthma .* someone else/,
    /Nearest to .*wheezing[^]*albuterol/,
  ],
  'docs/guides/two-sites.md': [
    /"minPatients": 11/,
    /merged is better than north/,
    /Nearest to ICD9CM:493\.90[^]*(ALBUTEROL|FLUTICASONE)/,
  ],
  'docs/guides/papers.md': [
    /^may-treat +neighbours +mcecn-svd +0\.[3-9]/m,
    /^accuracy +all +paper +0\.[7-9]/m,
  ],
  'docs/guides/writing-plugins.md': [/Negated: Tosse/, /The reader portuguese conforms/],
};

beforeAll(async () => {
  for (const source of [checkout, join(checkout, 'examples/plugin')]) {
    await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], source);
  }
  const tarballs = readdirSync(folder).map((name) => `./${name}`);
  write('package.json', '{ "private": true }');
  await run('npm', ['install', '--no-audit', '--prefer-offline', ...tarballs]);
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('every guide starts from an empty folder, and has a result to reach', () => {
  expect(find('docs/guides/*.md').filter((page) => continuesFrom(page) || !results[page])).toEqual([]);
});

test.concurrent.for(pages.filter((page) => codeBlocks(page).some(isRun)))(
  '%s runs, and prints what it shows',
  async (page, { expect }) => {
    const { filled, printed } = await followOnce(page);
    for (const result of results[page] ?? []) expect(printed).toMatch(result);
    await expect(filled).toMatchFileSnapshot(join(checkout, page));
  },
);

test('the example plugin runs by name, and passes its own tests', async () => {
  const { cwd } = await followOnce('docs/guides/first-run.md');
  write(
    'plugin.yaml',
    `plugins: [medvec-plugin-reciprocity]
embeddings: { mine: { file: ${join(cwd, 'runs/experiment/embeddings/default.txt')} } }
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
  const { cwd } = await followOnce('docs/guides/first-run.md');
  cpSync(join(cwd, 'records'), at('records'), { recursive: true });
  const draft = readFileSync(join(cwd, 'experiment.yaml'), 'utf8').replace(/^embeddings:[^]*/m, '');
  write(
    'cohesion.yaml',
    `${draft}embeddings: { default: { source: claims, trainer: { use: affinity, dimensions: 50 } } }
evaluators: { cohesion: { use: cohesion, source: claims } }
plugins: [./cohesion.mjs]`,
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
