import { expect, test } from 'vitest';
import { claimsOf, long } from './claims.fixtures.js';

const events = (...rows) => ({
  'e.csv': ['id,day,code', ...rows.map((row) => row.replace(' ', ',20080101,'))],
});

test('a table maps many to many, before minPatients, and other codes stay', async () => {
  const files = {
    ...events('1 00000000101', '2 00000000201', '1 00000000301', '2 00000000301'),
    'map.csv': ['ndc,ingredient', '0000-0001-01,6809', '0000-0001-01,4821', '00000000201,6809'],
  };
  const step = {
    path: 'map.csv',
    from: { column: 'ndc', system: 'NDC' },
    to: { column: 'ingredient', system: 'RxNorm' },
  };
  const claims = await claimsOf(files, { minPatients: 2, tables: [long('NDC')], recode: [step] });
  expect(await claims.bags()).toEqual(Array(2).fill('NDC:00000000301 RxNorm:6809'));
  expect(await claims.events()).toContain('1 2008-01-01 RxNorm:4821');
});

// Plain, no map, two alternatives, and a combination with two scenarios.
const gem = [
  ['25000', 'E119', '10000'],
  ['V6441', 'NoDx', '11000'],
  ['7295', 'M79601', '10000'],
  ['7295', 'M79609', '10000'],
  ['99592', 'A419', '10111'],
  ['99592', 'R6520', '10112'],
  ['99592', 'R6521', '10121'],
];
const byGem = { gems: 'gem.txt', from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } };
const coded = events('1 250.00', '1 V64.41', '1 729.5', '1 995.92');

test.each([
  ['CMS', gem.map(([from, to, flags]) => `${from.padEnd(5)} ${to.padEnd(7)} ${flags}`)],
  ['NBER', ['"icd9cm","icd10cm","flags","no_map"', ...gem.map((row) => `"${row.join('","')}",${row[2][1]}`)]],
])("a GEM in %s's form gives one reading of each code", async (_, lines) => {
  const claims = await claimsOf(
    { ...coded, 'gem.txt': lines },
    { tables: [long('ICD9CM')], recode: [byGem] },
  );
  expect(await claims.bags()).toEqual([
    'ICD10CM:A41.9 ICD10CM:E11.9 ICD10CM:M79.609 ICD10CM:R65.20 ICD9CM:V64.41',
  ]);
});

test('steps apply in turn, and labels name what comes out', async () => {
  const files = {
    ...coded,
    'gem.txt': gem.map((row) => row.join(' ')),
    'names.csv': ['code,name', 'E11,Diabetes'],
  };
  const claims = await claimsOf(files, {
    tables: [long('ICD9CM')],
    recode: [byGem, { category: ['ICD10CM', 'ICD9CM'] }],
    labels: [{ path: 'names.csv', code: 'code', label: 'name', system: 'ICD10CM' }],
  });
  expect(await claims.bags()).toEqual(['ICD10CM:A41 ICD10CM:E11 ICD10CM:M79 ICD10CM:R65 ICD9CM:V64']);
  expect(await claims.labels()).toEqual({ 'ICD10CM:E11': 'Diabetes' });
});

test('a GEM of the other direction is refused', async () => {
  const files = { ...coded, 'gem.txt': gem.map(([from, to, flags]) => `${to} ${from} ${flags}`) };
  const { source } = await claimsOf(files, { tables: [long('ICD9CM')], recode: [byGem] });
  await expect(source.corpus()).rejects.toThrow(/looks like ICD-10/);
});
