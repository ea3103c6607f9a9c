import { join } from 'node:path';
import { noDay } from '@medvec/core';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';

const { folder, tables } = useTables();
const columns = { id: 'VARCHAR', day: 'DATE', key: 'VARCHAR', count: 'INTEGER', value: 'FLOAT' };

async function written(name, batches, types = columns) {
  await tables.writeColumns(join(folder, name), types, batches);
  return join(folder, name);
}

const small = [
  ['é, and more than twelve bytes', null, 'b'],
  Int32Array.of(-365, 14_640, noDay),
  { texts: ['X:a', 'unused', 'X:b'], places: Uint32Array.of(2, 0, 2) },
  Int32Array.of(1_000_000, 0, noDay),
  Float32Array.of(NaN, -0.5, 3),
];

test('columns are written whole, NULLs and all, as Parquet and as CSV', async () => {
  const path = await written('small.parquet', [small]);
  expect(await tables.query(`FROM '${path}'`)).toEqual([
    { id: 'é, and more than twelve bytes', day: '1969-01-01', key: 'X:b', count: 1_000_000, value: null },
    { id: null, day: '2010-01-31', key: 'X:a', count: 0, value: -0.5 },
    { id: 'b', day: null, key: 'X:b', count: null, value: 3 },
  ]);
  expect(await tables.text(await written('small.csv', [small]))).toBe(
    'id,day,key,count,value\n"é, and more than twelve bytes",1969-01-01,X:b,1000000,\n,2010-01-31,X:a,0,-0.5\nb,,X:b,,3\n',
  );
});

test('a file may have no rows, or a column with no value', async () => {
  expect(await tables.query(`FROM '${await written('none.parquet', [])}'`)).toEqual([]);
  const path = await written('null.parquet', [[Int32Array.of(noDay, noDay)]], { day: 'DATE' });
  expect(await tables.query(`FROM '${path}'`)).toEqual([{ day: null }, { day: null }]);
});

test('many rows of many texts come back whole', async () => {
  const length = 150_000;
  const texts = Array.from({ length: 70_000 }, (_, place) => `k${place}`);
  const days = new Int32Array(length).map((_, row) => row / 1000);
  const places = new Uint32Array(length).map((_, row) => (7 * row) % texts.length);
  const path = await written('long.parquet', [[days, { texts, places }]], { day: 'DATE', key: 'VARCHAR' });
  expect(
    await tables.query(`
      SELECT count(*) AS n FROM read_parquet('${path}', file_row_number = true)
      WHERE day - DATE '1970-01-01' = file_row_number // 1000 AND key = 'k' || (7 * file_row_number % 70000)`),
  ).toEqual([{ n: length }]);
});

test.each([
  [
    ['b', null, "a'", 'b'],
    [
      { key: "a'", n: 250 },
      { key: 'b', n: 500 },
      { key: null, n: 250 },
    ],
  ],
  [[null], [{ key: null, n: 1000 }]],
])('many rows of the few texts %j come back as text', async (texts, counts) => {
  const places = new Uint32Array(1000).map((_, row) => row % texts.length);
  const path = await written(`few-${texts.length}.parquet`, [[{ texts, places }]], { key: 'VARCHAR' });
  expect(await tables.query(`SELECT key, count(*) AS n FROM '${path}' GROUP BY 1 ORDER BY 1`)).toEqual(
    counts,
  );
  expect(await tables.query(`SELECT DISTINCT typeof(key) AS type FROM '${path}'`)).toEqual([
    { type: 'VARCHAR' },
  ]);
});
