import { expect, test } from 'vitest';
import { claimsOf, long } from '../claims.fixtures.js';

const ids = (count, spell = String) => Array.from({ length: count }, (_, id) => spell(id + 1));
const padded = (id) => String(id).padStart(6, '0');

async function patients(lists, options = {}) {
  const files = lists.map((list, n) => [
    `e${n}.csv`,
    ['id,day,code', ...list.map((id) => `${id},20080101,a`)],
  ]);
  const tables = files.map(([path]) => long('X', { path }));
  return (await (await claimsOf(Object.fromEntries(files), { tables, ...options })).source.summary())
    .patients;
}

test.each([
  ['padded in one table', [ids(2, padded), ids(2)], /e0.csv and .*e1.csv.*"000001" and "1"/],
  [
    'padded, where the long ones match',
    [ids(40, (id) => padded(id * 5000)), ids(40, (id) => id * 5000)],
    /two ways/,
  ],
  ['in another case', [ids(3, (id) => `AB-${id}`), ids(3, (id) => `ab${id}`)], /"AB-1" and "ab1"/],
  [
    'numbers in only one table',
    [ids(11), ids(11, (id) => `P${id}`)],
    /"1".*"P1".*next to no patient in common/,
  ],
  ['from two ranges', [ids(100), ids(100, (id) => id + 5000)], /"1".*"5001"/],
])('ids that are %s are refused, unless they are different people', async (_, lists, message) => {
  await expect(patients(lists)).rejects.toThrow(new RegExp(`${message.source}.*differentPatients`));
  expect(await patients(lists, { differentPatients: true })).toBe(new Set(lists.flat().map(String)).size);
});

test('files of one table that spell ids in two ways are refused', async () => {
  const tables = [long('X', { path: 'e?.csv' })];
  await expect(patients([ids(11, padded), ids(11)], { tables })).rejects.toThrow(/The files of .*two ways/);
});

test.each([
  ['two small tables of different patients', [ids(30), ids(30, (id) => id + 30)], 60],
  ['two tables that meet in a third', [ids(100), ids(100, (id) => id + 100), ids(200)], 200],
  ['007 and 7 in one file', [[...ids(20), ...ids(20, padded)], ids(20)], 40],
])('%s are read', async (_, lists, count) => {
  expect(await patients(lists)).toBe(count);
});

test.each(['3.6e+07', '1e+05', '3.6E7'])('the id %s has passed through a number', async (id) => {
  await expect(patients([[id]])).rejects.toThrow(/spreadsheet has rounded/);
});
