import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { claimsOf } from '../packages/source-claims/src/claims.fixtures.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

const step = (file, from, to) => ({
  gems: data('ontologies/gems', file),
  from: { system: from },
  to: { system: to },
});

/** What each code becomes in a source that has it alone, with no names. */
async function byNumber(codes, recoding) {
  const table = {
    path: 'e.csv',
    patient: 'id',
    codes: [{ system: recoding.from.system, columns: 'code' }],
  };
  const claims = await claimsOf(
    { 'e.csv': ['id,code', ...codes.map((code) => `p${code},${code}`)] },
    { tables: [table], recode: [recoding] },
  );
  return Object.fromEntries((await claims.events()).map((line) => line.slice(1).split(/ .*:/)));
}

const forwards = { 401.9: 'I10', 272.4: 'E78.5', '493.90': 'J45.909', 682.6: 'L03.119', 435.9: 'G45.9' };

test.each([
  [
    '2018_I9gem.txt',
    'ICD9CM',
    'ICD10CM',
    {
      ...forwards,
      '272.0': 'E78.00',
      787.91: 'R19.7',
      'V58.69': 'Z79.899',
      648.91: '648.91',
      786.59: 'R07.89',
    },
  ],
  ['icd9toicd10cmgem.csv', 'ICD9CM', 'ICD10CM', forwards],
  ['2018_I10gem.txt', 'ICD10CM', 'ICD9CM', { 'I25.10': '414.01', I10: '401.9', 'J96.01': '518.81' }],
  ['icd10cmtoicd9gem.csv.gz', 'ICD10CM', 'ICD9CM', { 'I25.10': '414.01', I10: '401.9' }],
])('%s gives the ordinary form of common diseases', async (file, from, to, expected) => {
  expect(await byNumber(Object.keys(expected), step(file, from, to))).toEqual(expected);
});

const mimic = {
  layout: 'mimic-iv',
  path: data('events/mimic-iv-demo'),
  recode: [step('2018_I9gem.txt', 'ICD9CM', 'ICD10CM')],
};

test('MIMIC-IV, recoded by the 2018 GEM, runs from records to report with default settings', async () => {
  const { at, read } = project();
  const config = {
    sources: { mimic: { use: 'claims', ...mimic } },
    embeddings: { default: { source: 'mimic' } },
  };
  const { embeddings } = await runExperiment(config, { out: at('run') });
  const { keys, labels } = embeddings.default;
  expect(keys.filter((key) => key.startsWith('ICD9CM:'))).toEqual([]);
  expect(keys).not.toContain('ICD10CM:I16.9');
  expect(labels.get('ICD10CM:I10')).toBe('Essential (primary) hypertension');
  expect(labels.get('ICD10CM:J96.00')).toMatch(/^Acute respiratory failure/);
  expect(read('run/report.html')).toContain('Essential (primary) hypertension');
});

// Model-labelled, from the names of each code and of its alternatives.
const commonest = {
  '401.9': 'I10',
  '272.4': 'E78.5',
  '427.31': 'I48.91',
  '250.00': 'E11.9',
  'V15.82': 'Z87.891',
  '311': 'F32.9',
  '414.01': 'I25.10',
  '403.90': 'I12.9',
  'V58.67': 'Z79.4',
  '584.9': 'N17.9',
  'V58.61': 'Z79.01',
  '428.0': 'I50.9',
  '305.1': 'F17.200',
  '285.9': 'D64.9',
  '530.81': 'K21.9',
  '278.00': 'E66.9',
  '599.0': 'N39.0',
  '272.0': 'E78.00',
  '276.1': 'E87.1',
  '585.3': 'N18.3',
};

test('its twenty commonest ICD-9 codes become their ICD-10 counterparts', async () => {
  const eventsOf = async (options) =>
    (
      await (await claimsOf({}, { ...mimic, include: ['diagnoses'], minPatients: 11, ...options })).events()
    ).map((line) => line.split(' ').slice(0, 3).join(' '));
  const [before, after] = [await eventsOf({ recode: [] }), new Set(await eventsOf())];
  for (const [code, target] of Object.entries(commonest)) {
    const own = before.filter((line) => line.endsWith(` ICD9CM:${code}`));
    expect(own.length).toBeGreaterThan(10);
    expect(
      own.map((line) => line.replace(/ICD9CM:.*/, `ICD10CM:${target}`)).filter((line) => !after.has(line)),
    ).toEqual([]);
  }
});
