import { expect, test } from 'vitest';
import { claimsOf, long } from '../claims.fixtures.js';

const files = {
  'e.csv': [
    'id,stay,code,kind',
    '1,10,a,final',
    '1,10.0,b,final',
    '1,11,c,',
    '1,11,d,draft',
    '1,12,e,final',
    '1,13,f,final',
  ],
  'stays.csv': [
    'number,day,left',
    '10,2008-01-02 08:00:00,2008-01-09',
    '10,2008-01-02 08:00:00,2008-01-09',
    '11,2008-01-20,',
    '13,2008-01-25,2008-01-24',
  ],
};
const joined = {
  join: { path: 'stays.csv', on: { stay: 'number' } },
  where: [{ column: 'kind', is: ['final', ''] }],
};

test('a join brings the dates, and nothing is known before it happens or without a day', async () => {
  const claims = await claimsOf(files, { tables: [long('X', { ...joined, knownAt: 'left' })] });
  expect(await claims.events()).toEqual([
    '1 2008-01-02 X:a known 2008-01-09',
    '1 2008-01-02 X:b known 2008-01-09',
    '1 2008-01-20 X:c known never',
    '1 2008-01-25 X:f',
  ]);
  expect((await claims.source.report()).tables[0]).toMatchObject({
    rows: 6,
    leftOut: { 'filtered out': 1, 'no match in the joined table': 1 },
  });
});

test('`bag` groups by encounter in place of the calendar', async () => {
  const claims = await claimsOf(files, { tables: [long('X', { ...joined, bag: 'stay' })] });
  expect(await claims.bags()).toEqual(['X:a X:b', 'X:c', 'X:f']);
  expect(claims.source.interval).toBe('encounter');
});

test('of several date columns the first that is filled counts', async () => {
  const lines = ['id,day,other,code', '1,NA,20080201,a', '1,20080101,20080201,b', '1,,,c'];
  const claims = await claimsOf({ 'e.csv': lines }, { tables: [long('X', { date: ['day', 'other'] })] });
  expect(await claims.events()).toEqual(['1 2008-01-01 X:b', '1 2008-02-01 X:a']);
});

test('a filter that leaves nothing of one table is warned of', async () => {
  const wrong = long('X', { ...joined, where: [{ column: 'kind', is: 'Final' }] });
  const { source, log } = await claimsOf(files, { tables: [wrong, long('X', joined)] });
  await source.summary();
  expect(log.warn[0]).toBe('e.csv: 6 of 6 rows left out: filtered out.');
});

test('a join that gives a row two dates is refused', async () => {
  const stays = [...files['stays.csv'], '11,2008-03-01,'];
  const { source } = await claimsOf({ ...files, 'stays.csv': stays }, { tables: [long('X', joined)] });
  await expect(source.corpus()).rejects.toThrow(/match several rows of .*stays.csv, which disagree/);
});

const listed = { 'e.csv': ['id,day,codes', '1,20080101,042;0042'] };

test('`sql` reshapes the rows first', async () => {
  const sql = "SELECT id, day, unnest(string_split(codes, ';')) AS code FROM data;";
  expect(await (await claimsOf(listed, { tables: [long('ICD9CM', { sql })] })).bags()).toEqual([
    'ICD9CM:004.2 ICD9CM:042',
  ]);
});

test.each([
  ["FROM 'other.csv'", /may read only data, not other.csv/],
  ["FROM read_csv('other.csv')", /not read_csv\(\)/],
  ['DROP TABLE data', /one SELECT/],
  ['SELECT nothing FROM data', /The query failed.*nothing/],
  ['SELECT id, day, codes::INTEGER AS code FROM data', /The query failed.*Conversion/],
])('the query %s is a fault of the config', async (sql, message) => {
  const { source } = await claimsOf(listed, { tables: [long('X', { sql })] });
  await expect(source.corpus()).rejects.toMatchObject({
    option: ['tables', 0, 'sql'],
    message: expect.stringMatching(message),
  });
});

test('a filter takes 0.0 for 0, and a `knownAt` that cannot be read is counted', async () => {
  const rows = ['0.0,20080102', '1,soon', ...Array(4).fill('1,20080102')];
  const lines = ['id,day,code,flag,left', ...rows.map((cells, code) => `1,20080101,${code},${cells}`)];
  const table = long('X', { knownAt: 'left', where: [{ column: 'flag', not: '0' }] });
  const claims = await claimsOf({ 'e.csv': lines }, { tables: [table] });
  expect(await claims.bags()).toEqual(['X:1 X:2 X:3 X:4 X:5']);
  expect(claims.log.warn).toEqual([expect.stringContaining('`knownAt` cannot be read in 1 row')]);
});
