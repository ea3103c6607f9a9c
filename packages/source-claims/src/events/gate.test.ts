import { Gate } from '@medvec/core';
import { expect, test } from 'vitest';
import { claimsOf, long } from '../claims.fixtures.js';

const rows = (patients, row) => Array.from({ length: patients }, (_, id) => row(id));
const named = { path: 'e.csv', code: 'code', label: 'text', system: 'ICD9CM' };
const records = [
  'id,day,code,text',
  ...rows(20, () => '0,20080101,250.00,A remark on one patient'),
  ...rows(3, (id) => `${id},20080101,25000,Sugar`),
  // Two spellings of one code pool their patients.
  ...rows(4, (id) => `${id},20080101,${id % 2 ? '25000' : '250.00'},Diabetes`),
  ...rows(3, (id) => `${id},20080101,4019,Wording ${id}`),
];

test.each([
  ['is an event table', { 'e.csv': records }, named],
  [
    'names `patient`',
    { 'e.csv': records, 'copy.csv': records },
    { ...named, path: 'copy.csv', patient: 'id' },
  ],
  ['is reshaped', { 'e.csv': records }, { ...named, sql: 'FROM data' }],
])(
  'a table of labels that %s gives the commonest wording that enough patients have',
  async (_, files, labels) => {
    const claims = await claimsOf(files, { minPatients: 3, tables: [long('ICD9CM')], labels: [labels] });
    expect(await claims.labels()).toEqual({ 'ICD9CM:250.00': 'Diabetes' });
    expect([...(await claims.source.labels(new Gate(5)))]).toEqual([]);
    expect((await claims.source.labels(Gate.open)).has('ICD9CM:401.9')).toBe(false);
  },
);

test('labels find their patients through a join, and a dictionary fills the gaps', async () => {
  const files = {
    'e.csv': ['stay,code,text', '1,a,Mine', '2,a,Mine', '1,b,Ours', '3,b,Ours'],
    'stays.csv': ['stay,id,day', '1,7,20080101', '2,7,20080101', '3,8,20080101'],
    'names.csv': ['code,text', 'a,Listed', 'b,Listed'],
  };
  const claims = await claimsOf(files, {
    minPatients: 2,
    tables: [long('X', { join: { path: 'stays.csv', on: 'stay' } })],
    labels: ['e.csv', 'names.csv'].map((path) => ({ ...named, path, system: 'X' })),
  });
  expect(await claims.labels()).toEqual({ 'X:a': 'Listed', 'X:b': 'Ours' });
});

test.each([
  [{ column: 'system' }, (system, code) => `${system},${code}`],
  [{ before: ':' }, (system, code) => `,${system}:${code}`],
])('a system or suffix of too few patients is not stored: %j', async (system, cells) => {
  const files = {
    'e.csv': [
      'id,day,system,code,flag',
      ...rows(2, (id) => `${id},20080101,${cells('Local', 'a')},H`),
      ...rows(5, () => `0,20080101,${cells('MRN4471902', 'a')},`),
      `0,20080101,${cells('MRN4471902', '1.23457E+15')},`,
      `0,20080101,${cells('Local', 'a')},MRN4471902`,
      `0,20080101,${cells('Split', 'a')},`,
    ],
    'f.csv': ['id,day,system,code,flag', `1,20080101,${cells('Split', 'b')},`],
    'names.csv': ['code,text', 'a,Test'],
  };
  const codes = [{ system, columns: 'code', suffix: 'flag' }];
  const claims = await claimsOf(files, {
    minPatients: 2,
    tables: ['e.csv', 'f.csv'].map((path) => long('', { path, codes })),
    labels: [{ ...named, path: 'names.csv', system: 'Local' }],
  });
  const report = await claims.source.report();
  const totals = Object.fromEntries(report.systems.map(({ system, codes }) => [system, codes]));
  expect(totals).toEqual({ Local: 3, Split: 2, other: 6 });
  expect(report.rare.map(({ system }) => system).sort()).toEqual(['Local', 'Split', 'other']);
  expect(await claims.labels()).toEqual({ 'Local:a/H': 'Test (H)' });
  expect(JSON.stringify([report, claims.log.warn])).not.toContain('4471902');
  expect(claims.log.detail.join()).toContain('MRN4471902');
});
