import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noDay } from '@medvec/core';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';

const { folder, tables } = useTables({ threads: 2 });
const columns = { id: 'VARCHAR', day: 'DATE', key: 'KEY', count: 'INTEGER', value: 'FLOAT' };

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

test.each(['VARCHAR', 'KEY'])('many rows of many texts come back whole as %s', async (key) => {
  const length = 150_000;
  const texts = Array.from({ length: 70_000 }, (_, place) => `k${place}`);
  const days = new Int32Array(length).map((_, row) => row / 1000);
  const places = new Uint32Array(length).map((_, row) => (7 * row) % texts.length);
  const path = await written('long.parquet', [[days, { texts, places }]], { day: 'DATE', key });
  expect(
    await tables.query(`
      SELECT count(*) AS n FROM read_parquet('${path}', file_row_number = true)
      WHERE day - DATE '1970-01-01' = file_row_number // 1000 AND key = 'k' || (7 * file_row_number % 70000)`),
  ).toEqual([{ n: length }]);
});

test('a few texts, each in one stretch of many rows, come back whole and as the same bytes every time', async () => {
  const length = 400_000;
  const texts = Array.from({ length: 1000 }, (_, place) => `the patient with the number ${place}`);
  const batch = [{ texts, places: new Uint32Array(length).map((_, row) => row / 400) }];
  const paths = [];
  for (const name of 'abc') paths.push(await written(`${name}.parquet`, [batch], { id: 'KEY' }));
  expect(
    await tables.query(`
      SELECT count(*) AS n FROM read_parquet('${paths[0]}', file_row_number = true)
      WHERE id = 'the patient with the number ' || (file_row_number // 400)`),
  ).toEqual([{ n: length }]);
  expect(new Set(paths.map((path) => readFileSync(path, 'base64'))).size).toBe(1);
});

test("uneven batches make even row groups, so the file does not depend on the threads' timing", async () => {
  const batches = Array.from({ length: 9 }, () => [new Int32Array(50_001)]);
  const path = await written('groups.parquet', batches, { count: 'INTEGER' });
  const groups = await tables.query(`SELECT row_group_num_rows AS n FROM parquet_metadata('${path}')`);
  expect(groups.map(({ n }) => n)).toEqual([122_880, 122_880, 122_880, 81_369]);
});
