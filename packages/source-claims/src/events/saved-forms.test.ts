import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { addParquet, claimsOf, folderOf, long } from '../claims.fixtures.js';

// Days at the ends of months, where a time zone would move an event to another bag.
const events = [
  ['é1', '2008-01-31', '250.00'],
  ['é1', '2008-01-01', '038.9'],
  ['é1', '2008-02-01', 'V58.69'],
  ['007', '2008-12-31', '042'],
  ['007', '2008-12-01', '004.2'],
  ['7', '2008-12-31', 'E849.7'],
];
const bags = ['ICD9CM:004.2 ICD9CM:042', 'ICD9CM:038.9 ICD9CM:250.00', 'ICD9CM:E849.7', 'ICD9CM:V58.69'];

const header = ['id', 'day', 'code'];
const text = (rows = events, delimiter = ',', names = header) =>
  [names, ...rows].map((row) => `${row.join(delimiter)}\n`).join('');
const dated = (write) => text(events.map(([id, day, code]) => [id, write(...day.split('-')), code]));
const coded = (write) => text(events.map(([id, day, code]) => [id, day, write(code)]));
const months = { '01': 'JAN', '02': 'FEB', 12: 'DEC' };

const forms = {
  semicolons: text(events, ';'),
  tabs: text(events, '\t'),
  pipes: text(events, '|'),
  'mixed line ends and blank rows': text().replace('\n', '\r\n').replace('042\n', '042\r\n\r\n,,\n'),
  gzip: gzipSync(text()),
  'a BOM': `\ufeff${text()}`,
  'UTF-16': Buffer.from(`\ufeff${text()}`, 'utf16le'),
  'Windows-1252': Buffer.from(text(), 'latin1'),
  'a padded title': `Claims of 2008,,\n${text()}`,
  'a footer': `${text()}6 rows\n`,
  'other headers': text(events, ',', [' ID', 'Day ', 'CODE']),
  'padded cells': text(events, ' , '),
  'another order, and repeats': text([...events.toReversed(), ...events]),
  JSON: events.map(([id, day, code]) => ({ id, day, code })),
  '20080131': dated((y, m, d) => y + m + d),
  '2008-01-31 23:30:00': dated((y, m, d) => `${y}-${m}-${d} 23:30:00`),
  '2008-01-31T23:30:00-05:00': dated((y, m, d) => `${y}-${m}-${d}T23:30:00-05:00`),
  '1/31/2008 11:30 PM': dated((y, m, d) => `${+m}/${+d}/${y} 11:30 PM`),
  '31/01/2008': dated((y, m, d) => `${d}/${m}/${y}`),
  '31JAN2008:00:30:00': dated((y, m, d) => `${d}${months[m]}${y}:00:30:00`),
  '20080131233000': dated((y, m, d) => `${y}${m}${d}233000`),
  'undotted, padded, lower-case codes': coded((code) => code.replace('.', '').toLowerCase().padEnd(5, '-')),
  'dotted codes that lost their zeros': coded((code) => code.replace(/^0+/, '')),
};

async function expectSameAsClean(files) {
  const claims = await claimsOf(files, { tables: [long('ICD9CM')] });
  expect(await claims.bags()).toEqual(bags);
  // In the same order too, since that decides the vectors.
  clean ??= await (await claimsOf({ 'e.csv': text() }, { tables: [long('ICD9CM')] })).corpus();
  expect(await claims.corpus()).toEqual(clean);
}
let clean;

test.for(Object.keys(forms))('events saved with %s give the same bags', async (name, { onTestFinished }) => {
  vi.stubEnv('TZ', name.length % 2 ? 'Pacific/Kiritimati' : 'America/Los_Angeles');
  onTestFinished(() => vi.unstubAllEnvs());
  await expectSameAsClean({ 'e.csv': forms[name] });
});

test.each(['DATE', 'TIMESTAMP'])('so does Parquet with a %s column', async (type) => {
  const values = events.map((row) => `('${row.join("', '")}')`).join(', ');
  const query = `SELECT id, (day || ' 23:30:00')::${type} AS day, code FROM (VALUES ${values}) AS t(id, day, code)`;
  await expectSameAsClean(await addParquet(folderOf({}), { 'e.csv': query }));
});

test('so does a workbook with date cells', async () => {
  const rows = events.map(([id, day, code]) => [
    id,
    { value: new Date(day), type: Date, format: 'dd/mm/yyyy' },
    code,
  ]);
  await expectSameAsClean({ 'e.csv': await writeWorkbook([header, ...rows]).toBuffer() });
});

test('a truncated .gz is an error, never part of the data', async () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => [id, '2008-01-01', 'a']);
  const whole = gzipSync(text(rows));
  const { source } = await claimsOf(
    { 'e.csv': whole.subarray(0, whole.length - 2000) },
    { tables: [long()] },
  );
  await expect(source.summary()).rejects.toMatchObject({ name: 'InputError' });
});
