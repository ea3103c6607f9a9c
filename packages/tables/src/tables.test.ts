import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { joinCells } from './join-cells.js';
import { useTables } from './tables.fixtures.js';

const { folder, tables, save, open, inOrder, bySql } = useTables();

const header = ['patient', 'code', 'label'];
const rows = [
  ['9007199254740992', '0389', 'Ménière’s disease, left'],
  ['9007199254740993', '250.00', 'a 5" wound; deep'],
  ['007', '__proto__', ''],
  ['7', "o'clock", 'two|parts'],
];
const lines = (delimiter = ',', all = [header, ...rows]) => all.map((row) => joinCells(row, delimiter));
const csv = lines().join('');
const [top, ...body] = lines();

/** A table is read in two ways, which must agree. */
async function expectRows(table, expected = rows) {
  expect(await inOrder(table)).toEqual(expected);
  expect(await bySql(table)).toEqual(expected);
  expect(table.ragged.count).toBe(0);
}

describe('the same table', () => {
  test.each(
    Object.entries({
      commas: csv,
      semicolons: lines(';').join(''),
      tabs: lines('\t').join(''),
      pipes: lines('|').join(''),
      CRLF: csv.replaceAll('\n', '\r\n'),
      CR: csv.replaceAll('\n', '\r'),
      'mixed line ends': top + body.join('').replace('\n', '\r\n'),
      'no last line end': csv.trimEnd(),
      'blank lines': `\n${lines().join('\n')}\n\n`,
      'rows of empty cells': lines().join(',,\n'),
      'a delimiter after each row': csv.replaceAll('\n', ',\n'),
      'spaces after delimiters': [header, ...rows]
        .map((row) => row.map((cell) => joinCells([cell], ',').trim()).join(', '))
        .join('\n'),
      gzip: gzipSync(csv),
      'gzip in two members': Buffer.concat([gzipSync(top), gzipSync(body.join(''))]),
      'a BOM': `\ufeff${csv}`,
      'UTF-16LE': iconv.encode(csv, 'utf16le', { addBOM: true }),
      'UTF-16BE': iconv.encode(csv, 'utf16be', { addBOM: true }),
      'gzipped UTF-16': gzipSync(iconv.encode(csv, 'utf16be', { addBOM: true })),
      'Windows-1252': iconv.encode(csv, 'cp1252'),
      'a title': `Claims of 2008\n\n${csv}`,
      'a title padded with commas': `Claims of 2008,,\n,,\n${csv}`,
      'a note with a comma and a quote': `Exported by J. Smith, "final\n${csv}`,
      "Excel's sep= line": `sep=;\n${lines(';').join('')}`,
      'a Markdown fence': `\`\`\`csv\n${csv}\`\`\`\n`,
      'its header repeated': `${top}${body[0]}\ufeff${top}${body.slice(1).join('')}`,
      'JSON lines': rows.map(([patient, code, label]) => JSON.stringify({ patient, code, label })).join('\n'),
    }),
  )('saved with %s', async (_, content) => {
    const table = await open(content);
    expect(table.columns).toEqual(header);
    await expectRows(table);
  });

  test('saved as Parquet', async () => {
    const path = join(folder, 'saved.parquet');
    const loaded = await tables.load({ patient: 'VARCHAR', code: 'VARCHAR', label: 'VARCHAR' }, rows);
    await tables.run(`COPY ${loaded} TO '${path}'`);
    await expectRows(await tables.open(path));
  });

  test('saved as a workbook with a title', async () => {
    const some = rows.slice(0, 2);
    const table = await open(await writeWorkbook([['Claims of 2008'], [], header, ...some]).toBuffer());
    expect(table.columns).toEqual(header);
    await expectRows(table, some);
  });

  test('is refused where a workbook spreads it over sheets, but may stand beside another', async () => {
    const withSheet = async (data) =>
      open(await writeWorkbook([{ data: [header, rows[0]] }, { sheet: '2009', data }]).toBuffer());
    await expect(withSheet([header, rows[1]])).rejects.toThrow(/^The sheet "2009" of .* same columns/);
    await expectRows(
      await withSheet([
        ['column', 'meaning'],
        ['code', 'ICD-9'],
      ]),
      [rows[0]],
    );
  });

  test.each([`it's "final".csv`, 'a[1]*?.csv', 'year=2008.csv'])('saved as %s', async (name) => {
    save('patient,code,label\nof,another,file\n', 'a1bc.csv');
    await expectRows(await tables.open(save(csv, name)));
  });

  test('holds any text', async () => {
    const cell = fc
      .string({ unit: fc.constantFrom(...'ab1 ,;|\t"\'\\\né€'), maxLength: 8 })
      .map((text) => text.trim());
    const table = fc.array(fc.tuple(fc.constant('id'), cell, cell), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t', '|'), async (rows, delimiter) => {
        await expectRows(await open(lines(delimiter, [header, ...rows]).join(''), { expect: header }), rows);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe('typed cells', () => {
  test('of Parquet become the text that a person would write', async () => {
    const path = join(folder, 'typed.parquet');
    await tables.run(`COPY (SELECT 9007199254740993 AS id, 7.0::DOUBLE AS whole, 'nan'::DOUBLE AS gap,
      DATE '2008-01-31' AS day, TIMESTAMP '2008-01-31 23:30:00' AS time) TO '${path}'`);
    await expectRows(await tables.open(path), [
      ['9007199254740993', '7', '', '2008-01-31', '2008-01-31 23:30:00'],
    ]);
  });

  test('of a workbook do too', async () => {
    const day = { value: new Date('2008-01-31T00:00:00Z'), format: 'dd/mm/yyyy' };
    const table = await open(
      await writeWorkbook([
        ['day', 'code'],
        [day, 38.9],
      ]).toBuffer(),
    );
    await expectRows(table, [['2008-01-31', '38.9']]);
  });
});

describe('far down a long file', () => {
  const many = Array.from({ length: 15_000 }, (_, i) => [`${i}`, '4019', 'hypertension']);
  const long = lines(',', [header, ...many]).join('');

  test('an accent in Windows-1252 is read, and no row is given twice', async () => {
    await expectRows(await open(iconv.encode(long + body[0], 'cp1252')), [...many, rows[0]]);
  });

  test('a quote that never closes takes no row with it', async () => {
    const last = [
      ['1', '2', '"so tired'],
      ['3', '4', 'dizzy'],
    ];
    await expectRows(await open(long + last.join('\n')), [...many, ...last]);
  });

  test('a ragged row and a footer are named by line', async () => {
    const table = await open(`${long}1,2\n${body[0]}Total: 15002 rows\n`);
    expect(await bySql(table)).toHaveLength(15_001);
    expect(table.ragged).toEqual({ count: 2, lines: [15_002, 15_004] });
    await expect(inOrder(table)).rejects.toThrow(
      /\.csv:15002: This row has 2 cells, but the table has 3 columns/,
    );
  });

  test('the zeros of an interrupted download are an error', async () => {
    const table = await open(Buffer.concat([Buffer.from(long), Buffer.alloc(40e6)]));
    await expect(bySql(table)).rejects.toThrow(/NUL bytes/);
  });

  test('a gzip file that is cut short is an error', async () => {
    const packed = gzipSync(long);
    for (const read of [inOrder, bySql]) {
      for (const lost of [4, 2000]) {
        await expect(open(packed.subarray(0, -lost)).then(read)).rejects.toThrow(/truncated or damaged/);
      }
    }
  });
});

describe('columns', () => {
  test('are found whatever their case and padding, or by a pattern', async () => {
    const table = await open(' PATIENT ,"Dx ""1""",dx_2,dx_10\n1,2,3,4\n');
    expect(table.column('patient')).toBe('PATIENT');
    expect(table.match(['DX_?', 'dx*'])).toEqual(['dx_2', 'Dx "1"', 'dx_10']);
    expect(await bySql(table)).toEqual([['1', '2', '3', '4']]);
  });

  test('that the file lacks are answered with those it has, nearest first', async () => {
    const table = await open(csv);
    expect(() => table.column('lable')).toThrow('has no column "lable". Its columns, nearest first: label, ');
  });

  test('of one name are not chosen between', async () => {
    const table = await open('id,code,Code\n1,2,3\n');
    expect(() => table.column('code')).toThrow(/several columns that fit "code"/);
  });

  test('may be given for a file with no header', async () => {
    await expectRows(await open(body.join(''), { columns: header }), rows);
    await expectRows(await open(csv, { columns: header }), rows);
    await expect(open(body.join(''), { columns: ['a', 'b', 'c', 'd'] })).rejects.toThrow(
      /Expected 4 columns/,
    );
  });

  test('may have no rows under them', async () => {
    await expectRows(await open(top), []);
  });
});

describe('quotes', () => {
  test('that enclose nothing stay as typed', async () => {
    const typed = [
      ['1', '"Brain zaps" at night'],
      ['2', '"so tired'],
      ['3', 'a 5" wound'],
      ['4', 'dizzy"'],
    ];
    await expectRows(await open(`id\tphrase\n${typed.map((row) => row.join('\t')).join('\n')}`), typed);
  });

  test("may be single, as in AHRQ's files", async () => {
    const table = await open(
      `'CODE','GROUP','NAME'\n'20100','37 ',"Hodgkin's, nodular"\n'0010 ','135','Cholera'\n`,
    );
    await expectRows(table, [
      ['20100', '37', "Hodgkin's, nodular"],
      ['0010', '135', 'Cholera'],
    ]);
  });
});

test.each([
  ['an empty file', '', /is empty/],
  ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old \.xls workbook/],
  ['a zstd file', Buffer.from('28b52ffd0458', 'hex'), /not by gzip/],
  ['a damaged workbook', 'PK\x03\x04 and no more', /cannot be read as an \.xlsx workbook/],
  ['damaged Parquet', 'PAR1\x15\x04 and no more', /cannot be read as Parquet/],
  ['damaged JSON', '{"a": 1}\n{"a": ', /cannot be read as JSON/],
  ['UTF-16 with no BOM', Buffer.from('a,b\n1,2\n', 'utf16le'), /NUL bytes/],
  ['too many columns', 'a,'.repeat(20_001), /limit of 20,000 columns/],
  ['too long a line', gzipSync(`a,b\n${'1'.repeat(2 ** 24 + 1)}`), /:2: This line is longer than the limit/],
])('%s is refused by name', async (_, content, message) => {
  await expect(open(content)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
