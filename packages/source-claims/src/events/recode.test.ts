import { Gate } from '@medvec/core';
import { describe, expect, test } from 'vitest';
import { claimsOf, long } from '../claims.fixtures.js';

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

describe('where the source has both revisions', () => {
  const mitral = ['4240 I340 10000', '4240 I348 10000', '4240 I349 10000'];
  async function recoded(patients, options = {}, files = {}) {
    const rows = patients.flatMap((id) => [`${id},200801,ICD10CM,I348`, `${id},200802,ICD10CM,I34.8`]);
    const table = ['id,month,system,code', 'a,200801,ICD9CM,4240', 'b,200801,ICD9CM,4240', ...rows];
    const claims = await claimsOf(
      { 'e.csv': table, 'gem.txt': mitral, ...files },
      {
        minPatients: 2,
        tables: [long({ column: 'system' }, { date: undefined })],
        recode: [byGem],
        ...options,
      },
    );
    return { ...claims, chosen: (await claims.events()).find((line) => line.startsWith('a ')).split(' ')[2] };
  }

  test('its patients choose the alternative, if there are enough of them', async () => {
    expect((await recoded(['c', 'd'])).chosen).toBe('ICD10CM:I34.8');
    expect((await recoded(['c'])).chosen).toBe('ICD10CM:I34.9');
    expect((await recoded(['c', 'd'], { recode: [{ ...byGem, chooseBy: 'codes' }] })).chosen).toBe(
      'ICD10CM:I34.9',
    );
  });

  test("its dictionary's names choose first, and the target keeps its own label", async () => {
    const names = [
      'key,name',
      'ICD9CM:4240,Mitral leak NOS',
      'ICD10CM:I340,Mitral leak',
      'ICD10CM:I348,Other',
      'ICD10CM:I349,Mitral disorder NOS',
    ];
    const labels = [{ path: 'names.csv', code: 'key', label: 'name', system: { before: ':' } }];
    const claims = await recoded([], { labels }, { 'names.csv': names });
    expect(await claims.labels()).toEqual({ 'ICD10CM:I34.0': 'Mitral leak' });
  });

  test('it tells its choices, but only for codes that pass the gate', async () => {
    const { source } = await recoded(['c', 'd']);
    expect(await source.recoding(new Gate(1))).toEqual({ 'ICD9CM:424.0': 'ICD10CM:I34.8' });
    expect(await source.recoding(new Gate(3))).toEqual({});
  });
});

test('a phecode map recodes with no more options, and a procedure meets its map under either name', async () => {
  const files = {
    'e.csv': ['id,day,code', '1,20080101,ICD9CM:0010', '1,20080101,HCPCS:99213', '1,20080101,CPT4:J1100'],
    'phecodes.csv': ['vocabulary_id,ICD,phecode', 'ICD9CM,001.0,008'],
    'services.csv': ['code,kind', '99213,visit', 'J1100,drug'],
  };
  const recode = [
    { path: 'phecodes.csv' },
    { path: 'services.csv', from: { system: 'HCPCS' }, to: { system: 'K' } },
  ];
  const claims = await claimsOf(files, { tables: [long({ before: ':' })], recode });
  expect(await claims.bags()).toEqual(['K:drug K:visit Phecode:008']);
});

test('a system that fits several stops the run, unless only a stray cell names it', async () => {
  const rows = ['1 ICD9CM:4019', '1 ICD9CM:25000', '1 ICD-9:3606'];
  const stray = await claimsOf(events(...rows), { tables: [long({ before: ':' })] });
  expect(await stray.bags()).toEqual(['ICD9CM:250.00 ICD9CM:401.9']);
  const many = await claimsOf(events(...rows, rows[2], rows[2]), { tables: [long({ before: ':' })] });
  await expect(many.bags()).rejects.toThrow('could be ICD9CM or ICD9Proc');
  await expect(claimsOf(coded, { tables: [long('ICD-9')] })).rejects.toThrow('could be ICD9CM or ICD9Proc');
});
