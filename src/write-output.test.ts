import { appendFileSync, cpSync, linkSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import {
  annotateFile,
  expandQuery,
  exportEvents,
  exportEmbedding,
  initExperiment,
  loadEmbedding,
  normaliseFile,
  saveExpansion,
  writePatientFeatures,
} from 'medvec';
import { expect, test } from 'vitest';
import { claimsSource, contentsOf, medvec, project } from './experiments.fixtures.js';
import { writeOutput } from './write-output.js';

const claims = 'patient,date,code\n1,2010-01-01,a\n2,2010-01-01,b\n';
const model = {
  calibrated: true,
  read: async (phrases) => phrases.map(() => ({ candidates: [], negated: [], status: 'none', uncoded: [] })),
};

async function setUp(more = {}) {
  const files = project({
    'claims.csv': claims,
    'vectors.txt': '2 2\nTest:a 1 0\nTest:b 0 1\n',
    'labels.csv': 'concept,label\nTest:a,A\n',
    'experiment.yaml': { sources: { visits: claimsSource } },
    ...more,
  });
  const { at } = files;
  const vectors = await loadEmbedding(at('vectors.txt'), { labels: [{ path: at('labels.csv') }] });
  const writers = {
    patients: (out, options) => writePatientFeatures(at('experiment.yaml'), { vectors, out, ...options }),
    expand: async (out, options) =>
      saveExpansion(out, await expandQuery(vectors, { seeds: ['Test:a'] }), options),
    export: (out, options) => exportEmbedding(vectors, out, options),
    normalise: (out, options) => normaliseFile(model, ['sore'], out, options),
    annotate: (out, options) =>
      annotateFile({ annotate: async (texts) => texts.map(() => []) }, ['sore'], out, options),
    events: (out, options) => exportEvents(at('experiment.yaml'), { out, ...options }),
    init: (out, options) => initExperiment(at('claims.csv'), { out, ...options }),
  };
  return { ...files, vectors, writers };
}

test.each([
  ['patients', 'other.csv'],
  ['patients', 'other.parquet'],
  ['expand', 'other.tsv'],
  ['expand', 'other.json'],
  ['export', 'other.txt'],
  ['export', 'other.bin.gz'],
  ['export', 'other.parquet'],
  ['normalise', 'other.csv.gz'],
  ['normalise', 'other.jsonl'],
])('%s replaces its own %s, and another only by force', async (command, name) => {
  const { at, read, writers } = await setUp({ [name]: claims });
  await expect(writers[command](at(name))).rejects.toThrow('replace it with --force');
  expect(read(name)).toBe(claims);
  await writers[command](at(name), { force: true });
  expect(read(name)).not.toBe(claims);
  await writers[command](at(name));
  if (['patients', 'normalise'].includes(command)) expect(statSync(at(name)).mode & 0o777).toBe(0o600);
});

test("one command's output is not another's to replace", async () => {
  const { at, writers } = await setUp();
  await writers.patients(at('features.csv'));
  await expect(writers.expand(at('features.csv'))).rejects.toThrow('exists already');
  for (let time = 0; time < 2; time++) await writers.export(at('projector'), { format: 'projector' });
  await writers.init(at('draft.yaml'));
  await expect(writers.init(at('draft.yaml'))).rejects.toThrow('exists already');
  await writers.init(at('draft.yaml'), { force: true });
});

test('not even force replaces an input', async () => {
  const { at, read, writers } = await setUp();
  symlinkSync(at('claims.csv'), at('soft.csv'));
  linkSync(at('experiment.yaml'), at('hard.csv'));
  for (const [command, name] of [
    ['patients', 'soft.csv'],
    ['patients', 'hard.csv'],
    ['patients', 'labels.csv'],
    ['expand', 'labels.csv'],
    ['export', 'vectors.txt'],
    ['init', 'claims.csv'],
  ]) {
    const before = read(name);
    await expect(writers[command](at(name), { force: true })).rejects.toThrow('one of the inputs');
    expect(read(name)).toBe(before);
  }
});

test('a file that a glob matches, or that lies in an input folder, is an input', async () => {
  const { at, writers } = await setUp({ 'data/hosp/claims.csv': claims });
  await writers.patients(at('data/features.csv'));
  const prepare = (out, input) =>
    writeOutput(at(out), { command: 'patients', inputs: [at(input)], force: true }, (draft) =>
      writeFile(draft, 'new'),
    );
  for (const input of ['data', 'data/*/c*.csv'])
    await expect(prepare('data/hosp/claims.csv', input)).rejects.toThrow('one of the inputs');
  await expect(prepare('data/features.csv', 'data')).resolves.toBeUndefined();
});

test('the command refuses claims that the config does not name, until it is forced', async () => {
  const { folder: cwd, read } = await setUp({ 'other.csv': claims });
  const words = ['patients', 'experiment.yaml', '--vectors', 'vectors.txt', '--out', 'other.csv'];
  expect(await medvec(words, { cwd })).toMatchObject({ status: 2 });
  expect(read('other.csv')).toBe(claims);
  expect(await medvec([...words, '--force'], { cwd })).toMatchObject({ status: 0 });
});

test.each([
  ['normalise', 'coded.csv'],
  ['normalise', 'coded.jsonl'],
  ['annotate', 'found.csv'],
  ['patients', 'features.csv'],
  ['events', 'events.csv'],
  ['export', 'out.txt'],
  ['export', 'out.txt', 'out.concepts.tsv'],
])('%s keeps the corrections to its %s (%#)', async (command, name, edited = name) => {
  const { at, read, writers } = await setUp();
  await writers[command](at(name));
  const written = read(edited);
  appendFileSync(at(edited), written.split('\n').at(-2));
  const corrected = contentsOf(at());
  await expect(writers[command](at(name))).rejects.toThrow(`${edited} exists already, and was changed since`);
  expect(contentsOf(at())).toEqual(corrected);
  await writers[command](at(name), { force: true });
  expect(read(edited)).toBe(written);
});

test('a correction that is saved while the command works is kept', async () => {
  const { at, read, writers } = await setUp();
  await writers.normalise(at('coded.csv'));
  const slow = {
    ...model,
    read: (phrases) => (appendFileSync(at('coded.csv'), 'mine'), model.read(phrases)),
  };
  await expect(normaliseFile(slow, ['ache'], at('coded.csv'))).rejects.toThrow('was changed');
  expect(read('coded.csv')).toMatch(/sore.*mine/s);
});

test('the record is one private file of hashes, which a copy of the folder takes along', async () => {
  const { at, read, write, writers } = await setUp();
  await Promise.all(['smith', 'jones'].map((name) => writers.normalise(at(`a/${name}.csv`))));
  expect(readdirSync(at('a')).sort()).toEqual(['.medvec-outputs', 'jones.csv', 'smith.csv']);
  expect(statSync(at('a/.medvec-outputs')).mode & 0o777).toBe(0o600);
  expect(read('a/.medvec-outputs')).not.toMatch(/smith|sore|normalise/);

  cpSync(at('a'), at('b'), { recursive: true });
  for (const name of ['smith', 'jones']) await writers.normalise(at(`b/${name}.csv`));
  rmSync(at('a/.medvec-outputs'));
  write({ 'b/.medvec-outputs': '{"formatVersion":1,"out' });
  for (const folder of ['a', 'b']) {
    await expect(writers.normalise(at(folder, 'smith.csv'))).rejects.toThrow('no record');
    await writers.normalise(at(folder, 'smith.csv'), { force: true });
    await writers.normalise(at(folder, 'smith.csv'));
  }
});

test('the record does not grow without end, and forgets no file', async () => {
  const { at, read } = project({});
  const put = (name, text) =>
    writeOutput(at(name), { command: 'test', inputs: [] }, (draft) => writeFile(draft, text));
  await put('first.txt', 'once');
  for (let time = 0; time < 210; time++) await put('often.txt', String(time));
  expect(read('.medvec-outputs').split('\n').length).toBeLessThan(20);
  await put('first.txt', 'twice');
});

test.each([
  ['out/v.txt', undefined],
  ['out', 'projector'],
])('an export to %s that fails part way changes no file', async (name, format) => {
  const { at, vectors } = await setUp();
  await exportEmbedding(vectors, at(name), { format });
  const before = contentsOf(at('out'));
  // The table of concepts is written before any vector is read.
  const data = Object.assign(vectors.vectors.data.slice(), {
    subarray() {
      throw new Error('No space left');
    },
  });
  const failing = { keys: ['Test:c', 'Test:d'], vectors: { shape: vectors.vectors.shape, data } };
  await expect(exportEmbedding(failing, at(name), { format })).rejects.toThrow('No space left');
  expect(contentsOf(at('out'))).toEqual(before);
});

test('where one of several files cannot be moved into place, the others go back', async () => {
  const { at, read } = project({ 'a.txt': 'old', 'b.txt': 'old' });
  const output = { command: undefined, inputs: [], force: true, sideFiles: [at('b.txt')] };
  await expect(writeOutput(at('a.txt'), output, (draft) => writeFile(draft, 'new'))).rejects.toThrow('b.txt');
  expect([read('a.txt'), read('b.txt')]).toEqual(['old', 'old']);
});
