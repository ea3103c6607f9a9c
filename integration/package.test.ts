// What a user gets: the packed package, installed in an empty folder outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkout, codeBlocks } from './manual.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-installed-'));
const at = (...parts) => join(folder, ...parts);
const write = (name, text) => writeFileSync(at(name), text);

// npm puts the checkout's own programs on the PATH.
const ownPath = process.env.PATH.split(delimiter).filter((entry) => !entry.startsWith(checkout));
const env = { ...process.env, PATH: [at('node_modules/.bin'), ...ownPath].join(delimiter) };
const run = async (program, words, cwd = folder) =>
  (await promisify(execFile)(program, words, { cwd, env })).stdout;

/** Saves each block that begins with a file's name, runs the other code, and gives all that they print. */
async function follow(page) {
  let printed = '';
  for (const { language, text } of codeBlocks(page)) {
    const name = /^(?:#|\/\/) ([\w-]+\.\w+)\n/.exec(text)?.[1];
    if (name) write(name, text);
    else if (language === 'sh') printed += await run('bash', ['-euc', text]);
    else if (language === 'js') printed += await run('node', ['--input-type=module', '-e', text]);
  }
  return printed;
}

let readme;

beforeAll(async () => {
  for (const source of [checkout, join(checkout, 'examples/plugin')]) {
    await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], source);
  }
  const tarballs = readdirSync(folder).map((name) => `./${name}`);
  write('package.json', '{ "private": true }');
  await run('npm', ['install', '--no-audit', '--prefer-offline', ...tarballs]);
  readme = await follow('README.md');
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the README's commands and code work", () => {
  expect(readme).toMatch(/groups +ndcg +default +0\.\d+/);
  expect(readme).toMatch(/NDC:\d+ +metformin/);
  expect(readme).toContain("metric: 'ndcg'");
});

test('so do the tutorial and the pages that build on it', async () => {
  expect(await follow('docs/tutorial.md')).toContain('furosemide');
  expect(readFileSync(at('features.csv'), 'utf8')).toMatch(/^\W?patient,concepts,known,v1,/);
  expect(await follow('docs/vectors.md')).toContain('hypothyroidism');
  expect(await follow('docs/code-lists.md')).toContain('"resourceType": "ValueSet"');
  expect(await follow('docs/applications.md')).toMatch(/^P\d+ P\d+ /m);
  expect(await follow('docs/api.md')).toContain('metformin');
  expect(await follow('docs/plugins.md')).toMatch(/length +length +mine +\d\.\d+ +\d\.\d+ to /);
});

test('the example plugin runs by name, and passes its own tests', async () => {
  write(
    'plugin.yaml',
    `plugins: [medvec-plugin-reciprocity]
embeddings: { mine: { file: runs/first/embeddings/default.txt } }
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
  const experiment = readFileSync(at('experiment.yaml'), 'utf8');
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

test('no third-party package or test is bundled', async () => {
  const files = (
    await run('tar', ['-tf', readdirSync(folder).find((name) => /^medvec-\d/.test(name))])
  ).split('\n');
  expect(files).toContain('package/node_modules/@medvec/kernels/dist/kernels.wasm');
  expect(files.filter((file) => /node_modules\/(?!@medvec\/)|\.(test|fixtures)\./.test(file))).toEqual([]);
});
