import { expect, test } from 'vitest';
import { spaceOf } from '../../vectors/src/search/space.fixtures.js';
import { expandQuery } from './expand-query.js';

const labels = {
  'ICD9CM:250.00': 'Diabetes mellitus, type II',
  'ICD9CM:250.01': 'Diabetes mellitus, type I',
  'ICD9CM:250.10': 'Ketoacidosis',
  'ICD9CM:249.00': 'Secondary diabetes mellitus',
  'ICD9CM:402.90': 'Hypertensive heart disease without heart failure',
  'ICD9CM:402.91': 'Hypertensive heart disease with heart failure',
  'ICD9CM:428.0': 'Congestive heart failure',
  'Drug:a': 'Metformin',
  'Drug:b': 'Metformin and glyburide',
};
const others = [
  ...['410.01', '411.1', '414', '414.9', '415.0', 'V58.67', '360.0'].map((code) => `ICD9CM:${code}`),
  ...['ICD9Proc:41.1', 'ICD9Proc:25.0', 'ICD9Proc:36.06', 'RxNorm:4119', 'LOINC:4548-4', 'LOINC:4548-4/high'],
  ...['CPT4:99213', 'CPT4:9921F', 'CPT4:99223', 'ICD10CM:I21.A1', 'ICD10CM:I25.10', 'ICD10CM:I26.0'],
];
const keys = [...Object.keys(labels), ...others];
const space = spaceOf(Object.fromEntries(keys.map((key, row) => [key, [1, row]])), labels);
const codesFor = async (seeds, avoid) =>
  (await expandQuery(space, { seeds, avoid, k: 0 })).map(({ key }) => key.split(':')[1]).join(' ');

test.each([
  [
    ['ICD9CM:250*', '250*', 'icd9cm:250.*', '250.xx', '250.x', '250%', '250', 'ICD9CM:250'],
    '250.00 250.01 250.10',
  ],
  [['2500*', '250.0', '250.0x', '250.00-250.01', 'ICD9CM:25000-25001'], '250.00 250.01'],
  [['410-414', '410 – 414', '410.x-414.x', 'ICD9CM:410-ICD9CM:414'], '410.01 411.1 414 414.9'],
  [['414', '414.x'], '414 414.9'],
  [['I20-I25', 'i21.0-i25.1'], 'I21.A1 I25.10'],
  [['99201-99215'], '99213'],
  [['v58*'], 'V58.67'],
  [['4548-4'], '4548-4 4548-4/high'],
  [['heart failure', 'Failure, heart'], '402.91 428.0'],
  [['without heart failure'], '402.90'],
  [['type I diab', 'type 1 diabetes', '250.x1'], '250.01'],
  [['250.x0'], '250.00 250.10'],
  [['heart failures'], '402.91 428.0'],
  [['metformin'], 'a'],
  [['metformin*'], 'a b'],
])('%j stand for %s', async (seeds, codes) => {
  for (const seed of seeds) expect(await codesFor([seed]), seed).toBe(codes);
});

test('a seed that fits two systems, or nothing, is refused', async () => {
  await expect(codesFor(['36*'])).rejects.toThrow('ICD9CM and ICD9Proc. Name the system');
  for (const seed of ['414-410', 'ICD9CM:7*', '*', '', '710-714'])
    await expect(codesFor([seed])).rejects.toThrow('No concept has');
});

test('a code named by itself overrules a pattern, either way', async () => {
  expect(await codesFor(['250*'], ['250.0'])).toBe('250.10');
  expect(await codesFor(['250.01'], ['250*'])).toBe('250.01');
  await expect(codesFor(['250.0*'], ['250'])).rejects.toThrow('Every seed is avoided');
});

test('each row says why it is there', async () => {
  const rows = await expandQuery(space, { seeds: ['250.0', '414', 'congestive'], k: 99 });
  expect(Object.fromEntries(rows.map(({ key, seed, reason }) => [key, `${seed} ${reason}`]))).toMatchObject({
    'ICD9CM:414': 'true seed',
    'ICD9CM:414.9': 'true hierarchy',
    'ICD9CM:250.00': 'true hierarchy',
    'ICD9CM:428.0': 'true name',
    'ICD9CM:250.10': 'false hierarchy',
    'ICD9CM:249.00': 'false name',
    'ICD9CM:402.90': 'false records',
    'Drug:a': 'false records',
  });
});
