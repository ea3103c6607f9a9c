import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noDay } from '@medvec/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';
import { writeColumns } from './write.js';

const { folder, tables } = useTables({ threads: 2 });
const columns = {
  id: 'VARCHAR',
  day: 'DATE',
  key: 'VARCHAR',
  count: 'INTEGER',
  value: 'FLOAT',
  total: 'DOUBLE',
};

async function written(name, batches, types = columns) {
  await writeColumns(join(folder, name), types, batches);
  return join(folder, name);
}

const small = [
  ['é, and more than twelve bytes', null, 'b'],
  Int32Array.of(-365, 14_640, noDay),
  { texts: ['X:a', 'unused', 'X:b'], places: Uint32Array.of(2, 0, 2) },
  Int32Array.of(1_000_000, 0, noDay),
  Float32Array.of(NaN, -0.5, 3),
  Float64Array.of(2 ** 40 + 1, NaN, -0.1),
];

test('columns are written whole, NULLs and all, as Parquet and as CSV', async () => {
  const path = await written('small.parquet', [small]);
  expect(await tables.query(`FROM '${path}'`)).toEqual([
    {
      id: 'é, and more than twelve bytes',
      day: '1969-01-01',
      key: 'X:b',
      count: 1_000_000,
      value: null,
      total: 2 ** 40 + 1,
    },
    { id: null, day: '2010-01-31', key: 'X:a', count: 0, value: -0.5, total: null },
    { id: 'b', day: null, key: 'X:b', count: null, value: 3, total: -0.1 },
  ]);
  const chunks = await tables.query(`SELECT stats_null_count AS nulls FROM parquet_metadata('${path}')`);
  expect(chunks.map(({ nulls }) => nulls)).toEqual([1, 1, 0, 1, 1, 1]);
  expect(await tables.text(await written('small.csv', [small]))).toBe(
    'id,day,key,count,value,total\n"é, and more than twelve bytes",1969-01-01,X:b,1000000,,1099511627777\n,2010-01-31,X:a,0,-0.5,\nb,,X:b,,3,-0.1\n',
  );
});

test('a file may have no rows, or a column with no value', async () => {
  expect(await tables.query(`FROM '${await written('none.parquet', [])}'`)).toEqual([]);
  const path = await written('null.parquet', [[Int32Array.of(noDay, noDay)]], { day: 'DATE' });
  expect(await tables.query(`FROM '${path}'`)).toEqual([{ day: null }, { day: null }]);
});

test('many rows of many texts come back whole, across row groups', async () => {
  const length = 1_200_000;
  const texts = Array.from({ length: 70_000 }, (_, place) => `k${place}`);
  const days = new Int32Array(length).map((_, row) => row / 1000);
  const places = new Uint32Array(length).map((_, row) => (7 * row) % texts.length);
  const path = await written('long.parquet', [[days, { texts, places }]], { day: 'DATE', key: 'VARCHAR' });
  expect(
    await tables.query(`
      SELECT count(*) AS n FROM read_parquet('${path}', file_row_number = true)
      WHERE day - DATE '1970-01-01' = file_row_number // 1000 AND key = 'k' || (7 * file_row_number % 70000)`),
  ).toEqual([{ n: length }]);
  expect(await tables.query(`SELECT num_row_groups AS n FROM parquet_file_metadata('${path}')`)).toEqual([
    { n: 2 },
  ]);
});

test('any rows come back from Parquet, which has the same bytes wherever the batches end', async () => {
  const texts = [null, 'a', 'é', 'the patient with a long name'];
  const row = fc.record({
    place: fc.nat(texts.length - 1),
    count: fc.option(
      fc.oneof({ arbitrary: fc.integer({ min: -2, max: 2 }), weight: 12 }, fc.integer({ max: noDay - 1 })),
      { freq: 3 },
    ),
    value: fc.option(fc.float({ noNaN: true, noDefaultInfinity: true }), { freq: 3 }),
  });
  // Runs of eight equal values are stored in another way.
  const runs = fc.array(fc.tuple(row, fc.constantFrom(1, 1, 7, 8, 20)), { maxLength: 12 });
  const types = { listed: 'VARCHAR', placed: 'VARCHAR', count: 'INTEGER', value: 'FLOAT' };
  const batchOf = (rows) => [
    rows.map(({ place }) => texts[place]),
    { texts, places: Uint32Array.from(rows, ({ place }) => place) },
    Int32Array.from(rows, ({ count }) => count ?? noDay),
    Float32Array.from(rows, ({ value }) => value ?? NaN),
  ];
  await fc.assert(
    fc.asyncProperty(runs, fc.nat(30), async (runs, cut) => {
      const rows = runs.flatMap(([row, times]) => Array(times).fill(row));
      const whole = await written('whole.parquet', [batchOf(rows)], types);
      const parts = await written('parts.parquet', [rows.slice(0, cut), rows.slice(cut)].map(batchOf), types);
      expect(readFileSync(parts).equals(readFileSync(whole))).toBe(true);
      expect(await tables.query(`FROM '${whole}'`)).toEqual(
        rows.map(({ place, count, value }) => ({ listed: texts[place], placed: texts[place], count, value })),
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});
