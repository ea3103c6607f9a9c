import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isoDay, noDay } from '@medvec/core';
import { expect, test } from 'vitest';
import { useTables } from '../tables.fixtures.js';

const { folder, tables } = useTables();
const columns = { id: 'VARCHAR', day: 'DATE', key: 'VARCHAR', count: 'INTEGER', value: 'FLOAT' };

async function written(name, batches, types = columns) {
  await tables.writeColumns(join(folder, name), types, batches);
  return join(folder, name);
}

/** Reads with no SQL to fall back on, a field for each column. */
async function coded(path, names) {
  const query = () => expect.fail('It was left to DuckDB.');
  const parts = [{ file: { table: await tables.open(path), columns: names }, query }];
  const table = await tables.code({ fields: names.map(() => ({ cells: 1 })), parts });
  const texts = [];
  for await (const batch of tables.stream(`SELECT number, t0 FROM ${table.values}`))
    for (const [number, text] of batch) texts[number] = text;
  const cells = [];
  for await (const { numbers } of table.blocks()) for (const number of numbers) cells.push(texts[number]);
  return cells;
}

const small = [
  ['é, and more than twelve bytes', null, 'b'],
  Int32Array.of(-365, 14_640, noDay),
  { texts: ['X:a', 'unused', 'X:b'], places: Uint32Array.of(2, 0, 2) },
  Int32Array.of(1_000_000, 0, noDay),
  Float32Array.of(NaN, -0.5, 3),
];

test('DuckDB reads what is written, NULLs and all, and so does the coder', async () => {
  const path = await written('small.parquet', [small]);
  expect(await tables.query(`FROM '${path}'`)).toEqual([
    { id: 'é, and more than twelve bytes', day: '1969-01-01', key: 'X:b', count: 1_000_000, value: null },
    { id: null, day: '2010-01-31', key: 'X:a', count: 0, value: -0.5 },
    { id: 'b', day: null, key: 'X:b', count: null, value: 3 },
  ]);
  expect(await coded(path, ['day', 'id'])).toEqual(['1969-01-01', small[0][0], '2010-01-31', null, null, 'b']);
  expect(await tables.text(await written('small.csv', [small]))).toBe(
    'id,day,key,count,value\n"é, and more than twelve bytes",1969-01-01,X:b,1000000,\n,2010-01-31,X:a,0,-0.5\nb,,X:b,,3\n',
  );
});

test('a file may have no rows, or a column with no value', async () => {
  expect(await tables.query(`FROM '${await written('none.parquet', [])}'`)).toEqual([]);
  const path = await written('null.parquet', [[Int32Array.of(noDay, noDay)]], { day: 'DATE' });
  expect(await tables.query(`FROM '${path}'`)).toEqual([{ day: null }, { day: null }]);
  expect(await coded(path, ['day'])).toEqual([null, null]);
});

test('long runs, a dictionary of over 65,536 texts and a second row group come back whole', async () => {
  const length = 1_100_000;
  const texts = Array.from({ length: 70_000 }, (_, place) => `k${place}`);
  const days = new Int32Array(length).map((_, row) => row / 1000);
  const places = new Uint32Array(length).map((_, row) => (7 * row) % texts.length);
  const path = await written('long.parquet', [[days, { texts, places }]], { day: 'DATE', key: 'VARCHAR' });
  expect(
    await tables.query(`
      SELECT count(*) AS n FROM read_parquet('${path}', file_row_number = true)
      WHERE day - DATE '1970-01-01' = file_row_number // 1000 AND key = 'k' || (7 * file_row_number % 70000)`),
  ).toEqual([{ n: length }]);
  const dates = Array.from({ length: length / 1000 }, (_, day) => isoDay(day));
  const cells = await coded(path, ['day', 'key']);
  expect(days.every((day, row) => cells[2 * row] === dates[day] && cells[2 * row + 1] === texts[places[row]])).toBe(true);
});

test('a damaged page is left to DuckDB', async () => {
  const path = await written('damaged.parquet', [small]);
  writeFileSync(path, readFileSync(path).fill(255, 17, 24));
  await expect(coded(path, ['id'])).rejects.toThrow('left to DuckDB');
});
