import { describe, expect, test } from 'vitest';
import { claimsOf, long } from '../../claims.fixtures.js';

const visits = {
  'e.csv': [
    'id,day,code',
    '1,2008-01-01,a',
    '1,2008-01-31,b',
    '1,2008-01-31,a',
    '1,2008-02-01,a',
    '2,2008-01-15,a',
    '2,2008-01-16,b',
    '2,2008-01-16,c',
    '3,2008-03-01,d',
  ],
};

describe('bags', () => {
  test.each([
    ['1 month', ['X:a', 'X:a X:b', 'X:a X:b X:c', 'X:d']],
    ['1 day', ['X:a', 'X:a', 'X:a', 'X:a X:b', 'X:b X:c', 'X:d']],
    ['all', ['X:a X:b', 'X:a X:b X:c', 'X:d']],
  ])('by %s hold each concept once', async (interval, bags) => {
    expect(await (await claimsOf(visits, { interval, tables: [long()] })).bags()).toEqual(bags);
  });

  test('minPatients counts patients, and leaves events() alone', async () => {
    const claims = await claimsOf(visits, { minPatients: 2, tables: [long()] });
    expect(await claims.source.summary()).toEqual({ patients: 2, bags: 3, concepts: 2, mentions: 5 });
    expect((await claims.source.corpus()).vocabulary).toEqual({
      keys: ['X:a', 'X:b'],
      counts: Float64Array.of(3, 2),
    });
    expect(await claims.source.report()).toMatchObject({
      dates: { first: '2008-01-01', last: '2008-03-01' },
      bagSizes: { mean: 5 / 3, median: 2, largest: 2, single: 1 },
      rare: [{ system: 'X', concepts: 2, mentions: 2, shareOfMentions: 2 / 7 }],
    });
    expect(await claims.events()).toHaveLength(8);
  });

  test('wide and long tables share bags, and one code in two systems is two concepts', async () => {
    const files = {
      'w1.csv': ['id,day,dx1,dx2,pc1', '1,20080105,3606,25000,3606', '1,20080106,NA,?,.'],
      'w2.csv': ['id,day,dx1,dx2,dx3,pc1', '1,20080107,,,4019-,'],
      'w3.csv': ['id,day,dx1,pc1'],
      'e.csv': ['id,day,code', '1,2008-01-20,1234-5678-90', '1,2008-01-20,0', '1,2008-01-20,1234567890'],
    };
    const codes = [
      { system: 'ICD9CM', columns: 'dx?' },
      { system: 'ICD9Proc', columns: 'pc*' },
    ];
    const claims = await claimsOf(files, { tables: [long('', { path: 'w*.csv', codes }), long('NDC')] });
    expect(await claims.bags()).toEqual([
      'ICD9CM:250.00 ICD9CM:360.6 ICD9CM:401.9 ICD9Proc:36.06 NDC:01234567890',
    ]);
    const { tables, systems } = await claims.source.report();
    expect(tables.map(({ rows, leftOut }) => [rows, leftOut])).toEqual([
      [3, { 'no code': 1 }],
      [3, { 'no code': 1 }],
    ]);
    expect(systems.at(-1)).toEqual({ system: 'NDC', codes: 2, leftOut: { 'ambiguous 10-digit NDC': 1 } });
  });

  test('a table of a few rows may have 250 columns of codes', async () => {
    const columns = Array.from({ length: 250 }, (_, column) => column);
    const row = (id) =>
      `${id},2008-01-01,${columns.map((column) => (column < 100 * id ? `c${column}` : ''))}`;
    const files = { 'e.csv': [`id,day,${columns.map((column) => `dx${column}`)}`, row(1), row(2), row(3)] };
    const claims = await claimsOf(files, {
      tables: [long('X', { codes: [{ system: 'X', columns: 'dx*' }] })],
    });
    expect(await claims.source.summary()).toEqual({ patients: 3, bags: 3, concepts: 250, mentions: 550 });
  });

  test('one bag may hold 10,002 concepts', async () => {
    const rows = Array.from({ length: 10_002 }, (_, code) => `1,2008-01-01,c${code}`);
    const [bag] = await (
      await claimsOf({ 'e.csv': ['id,day,code', ...rows] }, { tables: [long()] })
    ).corpus();
    expect(new Set(bag).size).toBe(10_002);
  });
});

describe('patients', () => {
  test('ids are text, but 7.0 is what pandas makes of 7', async () => {
    const ids = ['9007199254740992', '9007199254740993', '007', '7', '7.0', ' 7\t'];
    const claims = await claimsOf(
      { 'e.csv': ['id,day,code', ...ids.map((id, code) => `${id},2008-01-01,${code}`)] },
      { tables: [long()] },
    );
    expect(await claims.bags()).toEqual(['X:0', 'X:1', 'X:2', 'X:3 X:4 X:5']);
  });

  test('several columns make one id, and cannot run together', async () => {
    const files = {
      'e.csv': ['site,id,day,code', 'a|b,c,20080101,1', 'a,b|c,20080101,2', 'a,b|c,20080101,3'],
    };
    const claims = await claimsOf(files, { tables: [long('X', { patient: ['site', 'id'] })] });
    expect(await claims.bags()).toEqual(['X:1', 'X:2 X:3']);
  });

  test('those whom training lacks are counted by reason', async () => {
    const files = { 'e.csv': ['id,code', '1,a', '1,b', '2,a', '2,b', '3,rare', '4,', '5,NA'] };
    const { source } = await claimsOf(files, { minPatients: 2, tables: [long('X', { date: undefined })] });
    expect((await source.report()).patients).toEqual({
      read: 5,
      leftOut: { 'no code that could be read': 2, 'only concepts that are too rare': 1 },
    });
  });

  test('one with no usable event is still among events()', async () => {
    const { source } = await claimsOf(
      { 'e.csv': ['id,code', '1,a', '2,'] },
      { tables: [long('X', { date: undefined })] },
    );
    const patients = {};
    for await (const { patient, events } of source.events()) patients[patient] = events;
    expect(patients).toEqual({ 1: [{ concept: 'X:a', day: null, knownAt: null, bag: 0 }], 2: [] });
    expect(source.interval).toBe('all');
  });
});

test('every row that is left out is counted, and only the terminal sees the data', async () => {
  const bad = [
    ',2008-01-01,a',
    'NULL,2008-01-01,a',
    '4,,a',
    '4,NA,a',
    '4,2008-02-30,a',
    '4,2008-01-01,NA',
    'Total: 14',
  ];
  const { source, log } = await claimsOf({ 'e.csv': [...visits['e.csv'], ...bad] }, { tables: [long()] });
  expect((await source.report()).tables[0]).toMatchObject({
    rows: 15,
    leftOut: {
      'no patient': 2,
      'no date': 2,
      'unreadable date': 1,
      'no code': 1,
      'too few or too many cells': 1,
    },
  });
  expect(log.detail.join()).toMatch(/line 16.*2008-02-30/);
  expect(log.warn.join()).not.toContain('2008');
});

test('rows that are left out stay out in every pass, whether they are few or many', async () => {
  for (const step of [2, 50]) {
    const row = (_, id) => (id % step === 0 ? `${id},,a` : `${id},2008-01-01,${id % step === 1 ? '' : 'b'}`);
    const rows = [...Array.from({ length: 100 }, row), '100,2008-01-01,b'];
    const { source, events } = await claimsOf({ 'e.csv': ['id,day,code', ...rows] }, { tables: [long()] });
    expect((await source.report()).tables[0].leftOut).toEqual({
      'no date': 100 / step,
      'no code': 100 / step,
    });
    expect(await events()).toHaveLength(101 - 200 / step);
  }
});

test('quotes in paths, columns and codes stay text', async () => {
  const files = { "it's [1].csv": [`"i""d",d'ay,code`, `1,20080101,__proto__`, `1,20080101,o'x); --`] };
  const table = long('X', {
    path: "it's [1].csv",
    patient: 'i"d',
    date: "d'ay",
    where: [{ column: 'code', not: "'" }],
  });
  expect(await (await claimsOf(files, { tables: [table] })).bags()).toEqual([`X:__proto__ X:o'x); --`]);
});

test('a column or a prefix may tell the system, and a suffix makes a concept of its own', async () => {
  const files = {
    'e.csv': [
      'id,day,v,code,flag',
      '1,20080101,9,E895,',
      '1,20080101,10,E895,',
      '1,20080101,10.0,I10,high',
      '1,20080101,11,I10,',
    ],
    'keys.csv': ['id,day,code', '1,20080101,icd9cm:25000'],
    'names.csv': ['key,name', 'ICD10CM:I10,Hypertension'],
  };
  const system = { column: 'v', values: { 9: 'ICD9CM', 10: 'ICD10CM' } };
  const claims = await claimsOf(files, {
    tables: [
      long('', { codes: [{ system, columns: 'code', suffix: 'flag' }] }),
      long({ before: ':' }, { path: 'keys.csv' }),
    ],
    labels: [{ path: 'names.csv', code: 'key', label: 'name', system: { before: ':' } }],
  });
  expect(await claims.bags()).toEqual(['ICD10CM:E89.5 ICD10CM:I10/high ICD9CM:250.00 ICD9CM:E895']);
  expect(await claims.labels()).toEqual({ 'ICD10CM:I10/high': 'Hypertension (high)' });
  expect(claims.log.warn).toEqual([
    expect.stringMatching(/1 code left out/),
    expect.stringMatching(/ICD-9 and ICD-10 both occur.*recode/),
  ]);
});

test("losing most of a system's mentions to minPatients is said", async () => {
  const files = {
    'e.csv': [
      'id,day,code',
      ...[...'abc'].map((code) => `1,20080101,${code}`),
      '2,20080101,a',
      '2,20080101,d',
    ],
  };
  const { source, log } = await claimsOf(files, { minPatients: 2, tables: [long()] });
  await source.summary();
  expect(log.warn).toEqual([expect.stringMatching(/removes most of the mentions of X.*recode/)]);
});

test.each([
  ['a missing column', ['id,dya,code', '1,20080101,a'], long(), /no column "day".*nearest first: dya/],
  [
    'ICD-10 declared ICD-9',
    ['id,day,code', '1,20080101,E11.9', '1,20080101,I10'],
    long('ICD9CM'),
    /looks like ICD-10/,
  ],
  [
    'dropped zeros',
    ['id,day,code', '1,20080101,38', '1,20080101,389', '1,20080101,4019'],
    long('ICD9CM'),
    /column code has lost its leading zeros/,
  ],
  ['rounded ids', ['id,day,code', '9.0072E+15,20080101,a'], long(), /spreadsheet has rounded/],
  [
    'bags of one',
    ['id,day,code', '1,20080101,a', '1,20080201,b'],
    long(),
    /No bag holds two concepts.*`interval`/,
  ],
  ['no rows', ['id,day,code'], long(), /No event could be read/],
])('%s is refused by name', async (_, lines, table, message) => {
  const { source } = await claimsOf({ 'e.csv': lines }, { tables: [table] });
  await expect(source.corpus()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('one file that has lost its zeros is found among sound ones', async () => {
  const files = {
    'e1.csv': ['id,day,code', '1,20080101,0389', '1,20080101,042'],
    'e2.csv': ['id,day,code', '2,20080101,389', '2,20080101,42'],
  };
  const { source } = await claimsOf(files, { tables: [long('ICD9CM', { path: 'e?.csv' })] });
  await expect(source.corpus()).rejects.toThrow(/e2.csv, column code has lost its leading zeros/);
});

test('nothing left after minPatients names the option', async () => {
  const { source } = await claimsOf(visits, { minPatients: 11, tables: [long()] });
  await expect(source.corpus()).rejects.toMatchObject({
    option: ['minPatients'],
    message: expect.stringContaining('commonest has 2'),
  });
});

test.each([
  [{}, /Give `tables`/],
  [{ interval: 'monthly', tables: [long()] }, /not an interval/],
  [{ tables: [long(), long('X', { date: undefined })] }, /interval: all/],
  [{ tables: [long('X', { bag: 'day' }), long()] }, /needs `bag`/],
  [{ tables: [long('X', { dateFormat: 'iso' })] }, /not a date format/],
  [{ interval: '7 days', tables: [long('X', { date: undefined })] }, /no table has `date`/],
  [{ interval: '1 month', tables: [long('X', { bag: 'day' })] }, /`interval` and `bag`/],
  [{ tables: [long('CHOOSE')] }, /Replace CHOOSE/],
  [{ tables: [long()], recode: [{ category: 'LOINC' }] }, /LOINC has no categories/],
])('options %j are refused before any reading', async (options, message) => {
  await expect(claimsOf(visits, options)).rejects.toThrow(message);
});
