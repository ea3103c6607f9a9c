import { vectorAt } from '@medvec/core';
import { runExperiment } from 'medvec';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';

const common = ['25000', '25001', '4019', '4011', '49390'];
const visits = Array.from({ length: 100 }, (_, n) => [common[n % 5], common[(n >> 2) % 5]]);
const book =
  'code,label\n25000,Diabetes type 2\n25001,Diabetes type 1\n25013,Ketoacidosis\n25080,Other diabetes\n';

/** `extra` gives some patients one more code, or adds a patient who has no other. */
async function trainOn(extra, { ofExperiment = false, cover = 'labels' } = {}) {
  const rows = Object.keys({ ...visits, ...extra }).map((patient) =>
    [patient, ...(visits[patient] ?? ['', '']), ...(extra[patient] ?? ['', ''])].join(','),
  );
  const { folder } = project({
    'visits.csv': `patient,dx1,dx2,dx3,wording\n${rows.join('\n')}\n`,
    'book.csv': book,
    'cut.csv': `code,label\n25000,Diabetes\n${Object.values(extra).join('\n')}\n`,
    'other.csv': 'code,label\nE119,Diabetes\n',
  });
  const at = (name) => join(folder, name);
  const dictionaries = [
    { path: at('book.csv'), system: 'ICD9CM', code: 'code', label: 'label' },
    { path: at('other.csv'), system: 'ICD10CM', code: 'code', label: 'label' },
  ];
  const wordings = { path: at('visits.csv'), system: 'ICD9CM', code: 'dx3', label: 'wording' };
  const cutDown = { ...dictionaries[0], path: at('cut.csv'), onlyRecorded: true };
  const source = {
    use: 'claims',
    tables: [{ path: at('visits.csv'), patient: 'patient', codes: [{ system: 'ICD9CM', columns: 'dx?' }] }],
    labels: [wordings, ...(ofExperiment ? [] : dictionaries), cutDown],
  };
  const { embeddings } = await runExperiment(
    {
      labels: ofExperiment ? dictionaries : [],
      sources: { visits: source },
      embeddings: { informed: { source: 'visits', trainer: { use: 'informed', cover } } },
    },
    { threads: 1 },
  );
  return embeddings.informed;
}

const shown = (embedding) =>
  embedding.keys.map((key, row) => [
    key,
    embedding.labels.get(key),
    embedding.counts[row],
    [...vectorAt(embedding, row)],
  ]);

test.each([
  ["the source's", false],
  ["the experiment's", true],
])('with %s labels, covered codes show nothing of their few patients', async (_, ofExperiment) => {
  const without = await trainOn({}, { ofExperiment });
  expect(without.keys.slice(5)).toEqual(['ICD9CM:250.13', 'ICD9CM:250.80']);
  expect(without.labels.get('ICD9CM:250.13')).toBe('Ketoacidosis');
  const rare = { 1: ['25013', 'DKA'], 100: ['25013', 'DKA'], 3: ['042', 'HIV'] };
  expect(shown(await trainOn(rare, { ofExperiment }))).toEqual(shown(without));
});

test('by default only the codes of the records are covered', async () => {
  expect((await trainOn({ 1: ['25013', 'DKA'] }, { cover: 'records' })).keys).toHaveLength(5);
});
