import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isPlainCsv } from './plain-csv.js';
import { useTables } from './tables.fixtures.js';

const { folder, tables, open, inOrder, bySql, byNumber, save } = useTables();

const header = ['patient', 'note', 'code'];
const many = Array.from({ length: 600 }, (_, i) => [`${i}`, 'seen', '4019']);
const textOf = (rows, delimiter = ',') => [header, ...rows].map((row) => `${row.join(delimiter)}\n`).join('');

async function expectRows(table, rows) {
  expect(await inOrder(table)).toEqual(rows);
  expect(await bySql(table)).toEqual(rows);
}

describe.each([
  ['among the first lines', []],
  ['past the sampled lines', many],
])('%s', (_, before) => {
  test.each([...',;|\t'])('ditto marks take no row with them, between %j', async (delimiter) => {
    const rows = [
      ...before,
      ['a', 'seen', '1'],
      ['b', '"', '2'],
      ['c', 'seen', '3'],
      ['d', '"', '4'],
      ['e', '"', '"'],
      ['f', 'seen', '"'],
      ['g', 'seen', '"'],
    ];
    await expectRows(await open(textOf(rows, delimiter)), rows);
    await expectRows(await open(textOf(rows.slice(0, -3), delimiter)), rows.slice(0, -3));
  });

  test('a quote left open is not closed by an inch mark in a later row', async () => {
    const rows = [...before, ['1', '"so tired', '1'], ['2', 'seen', '2'], ['3', 'cut of 5"', '3']];
    await expectRows(await open(textOf(rows)), rows);
  });

  test('a cell of several lines is one cell', async () => {
    for (const note of ['fever, cough\nrash, itch', '\nfever, cough, rash\n', 'dose\n\n2,5 mg']) {
      const table = await open(textOf([...before, ['1', `"${note}"`, '4019']]));
      await expectRows(table, [...before, ['1', note.trim(), '4019']]);
    }
  });

  test('a note of hundreds of lines is one cell', async () => {
    const note = 'Seen today; well.\nNo fever, no cough.\nPlan:\n'.repeat(120).trim();
    const rowsWith = (cell) => [...before, ...['1', '2', '3'].map((id) => [id, cell, '4019'])];
    await expectRows(await open(textOf(rowsWith(`"${note}"`))), rowsWith(note));
  });

  test.each(['', ','])('a stray delimiter before an empty last cell is named by line (%#)', async (end) => {
    const rows = [...before, ['1', 'seen', ''], ['2', 'fever, 250', ''], ['3', 'seen', '4019']];
    const table = await open(textOf(rows).replaceAll('\n', `${end}\n`));
    expect(await bySql(table)).toEqual(rows.toSpliced(-2, 1));
    expect(table.ragged).toEqual({ count: 1, lines: [before.length + 3] });
    await expect(inOrder(table)).rejects.toThrow(`:${before.length + 3}: This row has`);
  });
});

describe('gzip', () => {
  const rows = Array.from({ length: 90_000 }, (_, i) => [`${i}`, 'seen', '4019']);
  /** Stored unpacked, so that only the checksum shows the change. */
  function changed(text) {
    const packed = gzipSync(text, { level: 0 });
    packed[packed.lastIndexOf('4019')]++;
    return packed;
  }

  test.each([
    ['CSV', () => changed(textOf(rows))],
    ['its first member', () => Buffer.concat([changed(textOf(rows)), gzipSync('1,seen,4019\n')])],
    ['JSON lines', () => changed(rows.map(([id, , code]) => JSON.stringify({ id, code })).join('\n'))],
  ])('with a byte changed in %s is an error', async (_, content) => {
    await expect(open(content()).then(bySql)).rejects.toThrow('truncated or damaged');
  });

  test('with an overlong last line and no line end is an error', async () => {
    const table = await open(gzipSync(textOf(many) + '1'.repeat(40e6), { level: 1 }));
    await expect(bySql(table)).rejects.toThrow(':602: This line is longer than the limit');
  });
});

test("Parquet's decimals lose their padding", async () => {
  const path = join(folder, 'decimals.parquet');
  await tables.run(`COPY (SELECT 7::DECIMAL(38,10) AS a, 100::DECIMAL(38,10) AS b, 100::DECIMAL(9,0) AS c,
    250.10::DECIMAL(5,2) AS d, 0::DECIMAL(2,2) AS e, 0.5::DECIMAL(2,2) AS f, NULL::DECIMAL(5,2) AS g,
    9007199254740993::DECIMAL(38,10) AS h) TO '${path}'`);
  await expectRows(await tables.open(path), [
    ['7', '100', '100', '250.1', '0', '0.5', '', '9007199254740993'],
  ]);
});

const odd = fc.constantFrom(
  '',
  ' ',
  '"',
  '""',
  '"a"',
  '"a,b"',
  ' "a"',
  '"a" ',
  '5"',
  '"a""b"',
  '"a\\"b"',
  'é',
);
const noise = fc.string({ unit: fc.constantFrom(...'a1 ,"\'\\\n\r#'), maxLength: 4 });
const cell = fc.oneof({ arbitrary: fc.constant('a'), weight: 3 }, { arbitrary: odd, weight: 3 }, noise);
const typed = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 3 });
const [delimiters, ends] = [fc.constantFrom(...',;|\t'), fc.constantFrom('\n', '\r\n', ',\n')];

test('SQL and the row reader give the same rows, and name the same ragged ones, whatever is typed', async () => {
  await fc.assert(
    fc.asyncProperty(typed, delimiters, ends, async (rows, delimiter, end) => {
      const text = [header, ...many, ...rows].map((row) => row.join(',') + end).join('');
      const table = await open(text.replaceAll(',', delimiter));
      const ragged = [];
      expect(await bySql(table)).toEqual(await inOrder(table, ({ line }) => ragged.push(line)));
      expect(table.ragged.lines).toEqual(ragged.slice(0, 10));
    }),
    { seed: 1, numRuns: 120 },
  );
});

test('numbered rows are those of the row reader, or fail as they do, whatever is typed', async () => {
  const outcome = (reading) => reading.catch(({ message }) => message);
  await fc.assert(
    fc.asyncProperty(typed, delimiters, ends, async (rows, delimiter, end) => {
      const text = [header, ...many.slice(0, 5), ...rows, many[0]].map((row) => row.join(',') + end).join('');
      const table = await open(text.replaceAll(',', delimiter));
      expect(await outcome(byNumber(table))).toEqual(await outcome(inOrder(table)));
    }),
    { seed: 1, numRuns: 120 },
  );
});

test('numbered rows outlast their dictionary, a repeated header and an accent', async () => {
  const rows = Array.from({ length: 50_000 }, (_, id) => [`a rather long cell ${id}`, `"${id}"`].join());
  for (const odd of ['', 'x,y\n', '\n,\n', 'é,1\n']) {
    const table = await open(`x,y\n${rows.join('\n')}\n${odd}last,row`);
    expect((await byNumber(table)).join('\n') === (await inOrder(table)).join('\n')).toBe(true);
  }
});

test.each(['a,b', 'a,b,c,', ',,', ' , ,', 'a,b\r,c', 'a,"b,c', 'a, "b",c', 'a,b,"c"d', 'a,\0,c'])(
  'the line %j is noticed far into a file',
  async (line) => {
    const sound = `${'a'.repeat(37)},b,c\r\n`.repeat(8000);
    const layout = { delimiter: ',', quotes: '"', columns: [...'xyz'], cells: 3, skip: 0 };
    const isPlain = (line) => isPlainCsv(save(`${sound}${line}\r\n${sound}`), layout);
    expect([await isPlain('a,"b",c'), await isPlain(line)]).toEqual([true, false]);
  },
);
