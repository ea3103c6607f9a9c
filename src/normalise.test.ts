import { mkdtempSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEmbedding } from '@medvec/core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { normaliseCommand } from './commands/normalise.js';
import { ConceptSpace, loadNormaliser, normalise, normaliseFile, runExperiment } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-normalise-'));
const path = (name) => join(folder, name);
const saved = path('run/normalisers/complaints');
let run, model;

function file(name, text) {
  writeFileSync(path(name), text);
  return path(name);
}

async function command(...words) {
  const printed = [];
  const terminal = { controls: {}, print: (text) => printed.push(text), say() {} };
  await normaliseCommand(terminal).parseAsync(words, { from: 'user' });
  return printed.join('\n');
}

beforeAll(async () => {
  const train =
    'phrase,concept\n' + 'kills my stomach,535.50\nupset stomach,535.50\nhigh sugar,250.00\n'.repeat(3);
  const terms = 'concept,name\n535.50,Gastritis\n250.00,Diabetes\n388.30,=Tinnitus\n';
  const terminology = { path: file('terms.csv', terms) };
  const normalisers = {
    complaints: { train: { path: file('train.csv', train) }, terminology, threshold: 0.3 },
    names: { terminology },
  };
  run = await runExperiment({ normalisers }, { out: path('run'), threads: 1 });
  for (const name of ['train.csv', 'terms.csv']) rmSync(path(name));
  model = await loadNormaliser(saved);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('a saved model answers as the run did, with its threshold or another', async () => {
  const phrases = ['stomach upset', 'chair'];
  const answers = await normalise(model, phrases);
  expect(answers).toEqual(await normalise(run.normalisers.complaints, phrases));
  expect(answers).toMatchObject([{ candidates: [{ name: 'Gastritis' }] }, { candidates: [] }]);
  expect(await command(saved, 'chair')).toContain('No answer.');
  const lenient = await loadNormaliser(saved, { threshold: 0 });
  expect(answers[0].candidates).toHaveLength(1);
  expect((await normalise(lenient, phrases))[0].candidates.length).toBeGreaterThan(1);
  expect(await command(saved, 'upset tummy', '--threshold', '1')).toContain('No answer.');
  await expect(command(saved, 'chair', '--threshold', '50%')).rejects.toThrow('from 0 to 1');
});

test('gives a JSON line for each line, whatever is on it', async () => {
  const lines = ['high sugar', '', '🤢', 'stomach '.repeat(1 << 17), 'upset, "stomach"'];
  const output = await command(saved, '--json', '--input', file('lines.txt', `${lines.join('\r\n')}\r\n`));
  const answers = output.split('\n').map((line) => JSON.parse(line));
  expect(answers.map(({ phrase }) => phrase)).toEqual(lines);
  expect(answers.map(({ candidates }) => candidates[0]?.concept ?? null)).toEqual([
    '250.00',
    null,
    null,
    null,
    '535.50',
  ]);
});

test("keeps a table's columns, and makes its cells safe for a spreadsheet", async () => {
  const input = file('reports.csv', 'id;Name;text\n007;=cmd();tinnitus\n008;Bo;\n');
  await normaliseFile(model, input, path('coded.csv'), { column: 'text' });
  expect(readFileSync(path('coded.csv'), 'utf8').split('\n')).toEqual([
    'id,Name,text,normalised_concept,normalised_name,normalised_probability,normalised_also,normalised_negated,' +
      'normalised_status,normalised_uncoded,normalised_suggested_concept,normalised_suggested_name,' +
      'normalised_suggested_probability,normalised_suggested_also',
    expect.stringMatching(/^007,'=cmd\(\),tinnitus,388.30,'=Tinnitus,[01]\.\d{4},,,auto,,,,,$/),
    '008,Bo,,,,,,,none,,,,,',
    '',
  ]);
  await expect(command(saved, '--input', input)).rejects.toThrow('with --column. It has: id, Name, text.');
});

test('never replaces its input or its model', async () => {
  const input = file('own.csv', 'phrase\nsugar\n');
  await expect(normaliseFile(model, input, input)).rejects.toThrow('one of the inputs');
  await expect(normaliseFile(model, input, join(saved, 'manifest.json'), { json: true })).rejects.toThrow(
    'one of the inputs',
  );
  expect(readFileSync(input, 'utf8')).toBe('phrase\nsugar\n');
});

test('marks probabilities that are uncalibrated, in every form', async () => {
  const names = path('run/normalisers/names');
  expect(await command(names, 'diabetes')).toContain('Uncalibrated');
  expect(JSON.parse(await command(names, 'diabetes', '--json'))).toMatchObject({ calibrated: false });
  expect(await command(names, '--input', file('one.txt', 'diabetes'))).toContain('uncalibrated_probability');
});

test('lists the codes related to the concept, and never guesses its system', async () => {
  const keys = ['ICD9CM:250.00', 'Drug:omeprazole', 'Drug:metformin'];
  const embedding = new ConceptSpace(createEmbedding(keys, Float32Array.of(1, 0, 0, 1, 1, 0.1), 2));
  const related = { embedding, k: 1, conceptSystem: 'ICD9CM' };
  expect(await normalise(model, ['high sugar', 'upset stomach'], { related })).toMatchObject([
    { related: [{ key: 'Drug:metformin' }] },
    { related: [] },
  ]);
  await expect(normalise(model, ['high sugar'], { related: { embedding } })).rejects.toThrow(
    '0 of 3 concepts',
  );
});

test.each([
  ['manifest.json', (text) => text.replace('"formatVersion": 3', '"formatVersion": 4'), 'formatVersion is 4'],
  ['model/model.bin', (text) => text.slice(0, 8), 'cannot be read'],
  ['model/model.json', (text) => text.replace('"concepts":3', '"concepts":2'), 'not as they were saved'],
])('refuses a model whose %s was changed', async (name, change, message) => {
  cpSync(saved, path('copy'), { recursive: true });
  file(`copy/${name}`, change(readFileSync(join(saved, name), 'utf8')));
  await expect(loadNormaliser(path('copy'))).rejects.toThrow(message);
});

test("a model takes its word vectors from the experiment's own text", async () => {
  const posts = 'head skull ache\nstomach belly cramp\n'.repeat(20);
  const train = file('organs.csv', 'phrase,concept\nhead,headache\nstomach,bellyache\n');
  const { normalisers } = await runExperiment({
    sources: { posts: { use: 'text', path: file('posts.txt', posts) } },
    embeddings: { words: { source: 'posts' } },
    normalisers: { organs: { train: { path: train }, model: { use: 'logistic', embedding: 'words' } } },
  });
  const answers = await normalise(normalisers.organs, ['belly', 'skull']);
  expect(answers.map(({ candidates }) => candidates[0].concept)).toEqual(['bellyache', 'headache']);
});

test("a model that a user's plugin fitted opens with --plugin, and not without", async () => {
  const plugin = file(
    'constant.mjs',
    `const model = {
      calibrated: false,
      holdsPhrases: false,
      rank: async (phrases) => phrases.map(() => [{ concept: 'R69', name: 'Illness', probability: 1 }]),
      save: async () => {},
    };
    export default {
      kind: 'normaliser',
      name: 'constant',
      description: 'Always the same answer.',
      options: { type: 'object', additionalProperties: false },
      create: () => ({ fit: async () => model, load: async () => model }),
    };`,
  );
  const terminology = { path: file('illness.csv', 'concept,name\nR69,Illness\n') };
  await runExperiment(
    { plugins: [plugin], normalisers: { own: { terminology, model: { use: 'constant' } } } },
    { out: path('own') },
  );
  expect(await command(path('own/normalisers/own'), 'unwell', '--plugin', plugin)).toContain('Illness');
  await expect(command(path('own/normalisers/own'), 'unwell')).rejects.toThrow('constant');
});
