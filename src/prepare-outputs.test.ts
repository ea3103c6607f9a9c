import { linkSync, statSync, symlinkSync } from 'node:fs';
import {
  expandQuery,
  exportEmbedding,
  initExperiment,
  loadEmbedding,
  normaliseFile,
  saveExpansion,
  writePatientFeatures,
} from 'medvec';
import { expect, test } from 'vitest';
import { claimsSource, medvec, project } from './experiments.fixtures.js';
import { patientFeatures } from './output-kinds.js';
import { prepareOutputs } from './prepare-outputs.js';
import { withServices } from './services.js';

const claims = 'patient,date,code\n1,2010-01-01,a\n2,2010-01-01,b\n';
const model = { calibrated: true, rank: async (phrases) => phrases.map(() => []) };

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
    init: (out, options) => initExperiment(at('claims.csv'), { out, ...options }),
  };
  return { ...files, writers };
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
  await expect(writers.expand(at('features.csv'))).rejects.toThrow('is not a code list');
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
    withServices('test', {}, ({ tables }) =>
      prepareOutputs([at(out)], { kind: patientFeatures, inputs: [at(input)], force: true }, tables),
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
