import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { useTables } from '../tables.fixtures.js';
import { writeColumns } from '../write.js';
import { unpack } from './unpack.js';

const { folder, tables, save, bySql, byCode } = useTables();
const lines = (rows) => rows.map((row) => row.join('|')).sort();
let files = 0;

async function copy(cells, { rows = 5000, options = '' } = {}) {
  const path = join(folder, `${++files}.parquet`);
  const select = cells.map((cell, index) => `${cell} AS c${index}`).join(', ');
  await tables.run(
    `COPY (SELECT ${select} FROM range(${rows}) AS t(i)) TO '${path}' (FORMAT parquet${options})`,
  );
  return tables.open(path);
}

const query = () => {
  throw new Error('It was left to DuckDB.');
};

/** As `byCode`, but it fails if the file is not read from its bytes. */
function fromBytes(table, { columns = table.columns, ...more } = {}) {
  return byCode(table, { parts: [{ file: { table, columns }, query }], ...more });
}

test('a file with dictionaries gives the cells that DuckDB reads, however it is stored', async () => {
  const cell = fc.constantFrom(
    `'P' || (i // 40)`,
    `'é, and a text of more than sixteen bytes ' || (i % 7)`,
    `if(i % 3 = 0, NULL, 'c' || (i * 7 % 300))`,
    `if(i % 5 = 0, '', 'a')`,
    `if(i < 3000, 'early', NULL)`,
    `(i % 9 - 4)::SMALLINT`,
    `if(i % 11 = 0, NULL, 9007199254740993 + i // 100)`,
    `DATE '1969-11-01' + (i % 100)::INTEGER`,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(cell, { minLength: 2, maxLength: 4 }),
      fc.constantFrom('snappy', 'gzip', 'uncompressed'),
      fc.constantFrom('V1', 'V2'),
      async (cells, codec, version) => {
        const options = `, COMPRESSION ${codec}, PARQUET_VERSION ${version}, ROW_GROUP_SIZE 2048`;
        const table = await copy(cells, { rows: 4096, options });
        expect(lines(await fromBytes(table))).toEqual(lines(await bySql(table)));
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test('so does one whose pages are of the second version, and end at other rows in each column', async () => {
  const column = (name, type, cell, nullable) => ({
    name,
    type,
    nullable,
    data: Array.from({ length: 6000 }, (_, row) => cell(row)),
  });
  const columnData = [
    column('id', 'INT64', (row) => BigInt(row >> 6), false),
    column('system', 'STRING', (row) => (row % 4 ? `a system with a long name ${row % 3}` : null), true),
    column('code', 'STRING', (row) => `c${row % 50}`, false),
  ];
  const table = await tables.open(save(Buffer.from(parquetWriteBuffer({ columnData, pageSize: 700 }))));
  expect(lines(await fromBytes(table))).toEqual(lines(await bySql(table)));
});

test('our own files are read so, with a short last row group that has no dictionary', async () => {
  const path = join(folder, 'own.parquet');
  const names = Array.from({ length: 128 }, (_, column) => [`c${column}`, column ? 'DATE' : 'VARCHAR']);
  const days = Int32Array.from({ length: 16_390 }, (_, row) => 3 * (row % 200));
  const ids = Array.from(days, (_, row) => `P${row >> 4}`);
  await writeColumns(path, Object.fromEntries(names), [names.map((_, column) => (column ? days : ids))]);
  const table = await tables.open(path);
  const fields = [{ cells: 1 }, { cells: 1 }];
  const read = await fromBytes(table, { columns: ['c0', 'c9'], fields });
  expect(lines(read)).toEqual(
    lines(ids.map((id, row) => [id, new Date(days[row] * 86_400_000).toISOString().slice(0, 10)])),
  );
});

test('two columns with very many pairs of texts keep their rows, though the dictionary fills', async () => {
  const cells = [`'a'`, `(i % 1100)::VARCHAR`, `(i % 1101)::VARCHAR`];
  const table = await copy(cells, { rows: 9000, options: ', DICTIONARY_SIZE_LIMIT 2000' });
  const coded = await fromBytes(table, { limits: { entries: 3000, bytes: 1 << 20 } });
  expect(lines(coded)).toEqual(lines(await bySql(table)));
});

test('a timestamp gives its day in UTC, before 1970 too, and nested columns are passed over', async () => {
  const time = `(TIMESTAMP '1969-12-31 00:00' + INTERVAL (i % 3 * 13) HOUR)`;
  for (const type of ['TIMESTAMP', 'TIMESTAMP_MS', 'TIMESTAMP_NS', 'TIMESTAMPTZ']) {
    const table = await copy([`{a: i, b: [i]}`, `(i % 3)::VARCHAR`, `${time}::${type}`]);
    const fields = [{ cells: 1 }, { cells: 2, areDates: true }];
    const rows = await fromBytes(table, { columns: ['c1', 'c2', undefined], fields });
    expect([...new Set(lines(rows))]).toEqual(['0|1969-12-31|', '1|1969-12-31|', '2|1970-01-01|']);
  }
});

test.each([
  ['numbers with fractions', `(i % 3) / 2`],
  ['unsigned numbers', `(4294967295 - i % 2)::UINTEGER`],
  ['the time of a timestamp', `TIMESTAMP '2010-01-31 08:15'`],
  ['a date without end, after sound row groups', `if(i < 4500, DATE '2010-01-31', DATE 'infinity')`],
  ['a year before Christ', `DATE '0001-01-01' - (i % 2)::INTEGER`],
  ['texts that never repeat', `md5(i::VARCHAR)`],
  ['Zstandard', `'a'`, ', COMPRESSION zstd'],
])('DuckDB is left with %s, and no row comes twice', async (_, cell, options = '') => {
  const table = await copy([`'P' || (i // 40)`, cell], { options: `, ROW_GROUP_SIZE 2048${options}` });
  await expect(fromBytes(table)).rejects.toThrow('left to DuckDB');
  expect(lines(await byCode(table))).toEqual(lines(await bySql(table)));
});

test('a damaged file is refused, or else has the cells that DuckDB reads', async () => {
  const cells = [`'P' || (i // 40)`, `if(i % 3 = 0, NULL, 'c' || (i % 5))`];
  const sound = readFileSync((await copy(cells, { rows: 400, options: ', COMPRESSION uncompressed' })).path);
  const footer = sound.length - 8 - sound.readUInt32LE(sound.length - 8);
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 4, max: footer - 1 }), fc.nat(255), async (at, byte) => {
      const table = await tables.open(save(Buffer.from(sound).fill(byte, at, at + 1)));
      const rows = await fromBytes(table).catch((error) => expect(error.message).toMatch('left to DuckDB'));
      if (Array.isArray(rows)) expect(lines(rows)).toEqual(lines(await bySql(table)));
      else refused++;
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(refused).toBeGreaterThan(0);
});

test('runs and packed bits are read as in the example of the format', () => {
  const values = new Int32Array(11);
  const bytes = Uint8Array.of(3, 0b10001000, 0b11000110, 0b11111010, 6, 5);
  unpack(bytes, 3, 8, values);
  expect([...values]).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 5, 5, 5]);
  expect(() => unpack(bytes, 3, 7, values)).toThrow('damaged');
  expect(() => unpack(bytes.subarray(0, 3), 3, 8, values)).toThrow();
});
