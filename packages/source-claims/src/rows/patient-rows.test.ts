import { join } from 'node:path';
import { createTables } from '@medvec/tables';
import { expect, onTestFinished, test } from 'vitest';
import { folderOf } from '../claims.fixtures.js';
import { readPatientRows } from './patient-rows.js';

const lines = ['ID,seen,Died?', '7.0,31JAN1970, yes', ' 7,1970-01-02 08:00,', '007,,no', 'NA,19700102,no'];

async function read(table) {
  const folder = folderOf({ 'e.csv': lines });
  const tables = createTables({ scratch: folder, threads: 1 });
  onTestFinished(() => tables.close());
  const [rows, warnings] = [[], []];
  const log = { info() {}, detail() {}, warn: (text) => warnings.push(String(text)) };
  for await (const row of readPatientRows(
    { path: join(folder, 'e.csv'), patient: 'id', ...table },
    { tables, log },
  ))
    rows.push(row);
  return { rows, warnings };
}

test('ids and dates are read as in claims, with any other cells', async () => {
  expect(await read({ date: 'seen', cells: { 'the outcome': 'Died?' } })).toEqual({
    rows: [
      { patient: '7', day: 1, time: 28_800, cells: { 'the outcome': null } },
      { patient: '7', day: 30, cells: { 'the outcome': 'yes' } },
    ],
    warnings: ['e.csv: 1 of 4 rows left out: no date.', 'e.csv: 1 of 4 rows left out: no patient.'],
  });
});

test('a list of patients needs no dates', async () => {
  expect((await read({})).rows).toEqual(['007', '7'].map((patient) => ({ patient, day: null, cells: {} })));
});

test('a date format that means nothing is refused', async () => {
  await expect(read({ date: 'seen', dateFormat: 'iso' })).rejects.toThrow('"iso" is not a date format');
});
