import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';

const { tables, open, inOrder, byCode } = useTables({ threads: 2 });
const sorted = (rows) =>
  rows
    .map((row) => row.join())
    .sort()
    .join('\n');

test('threads that share a dictionary give every row its own cells, though it fills again and again', async () => {
  const rows = Array.from(
    { length: 40_000 },
    (_, id) => `patient number ${id % 9001},"é, ${id % 7}",${id % 3 || ''}`,
  );
  const table = await open(`x,y,z\n${rows.join('\n')}\nx,y,z\n\nragged\n"a ""b""",c,d`);
  const coded = await byCode(table, { limits: { entries: 5000, bytes: 1 << 20 } });
  expect(sorted(coded) === sorted(await inOrder(table, () => {}))).toBe(true);
  expect(table.ragged).toEqual({ count: 1, lines: [40_004] });
});

test('coded rows are those of the row reader, with the same ragged ones, whatever is typed', async () => {
  const odd = fc.constantFrom('', '"a"', '"a,b"', '"a""b"', '"', ' "a"', '5" a', 'x', 'y', 'z', 'é', ' ');
  const cell = fc.oneof(odd, fc.string({ unit: fc.constantFrom(...'a1 ,"\\\n\r'), maxLength: 4 }));
  const typed = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 3 });
  const sound = Array.from({ length: 600 }, (_, id) => [id, 'b', 'c']);
  await fc.assert(
    fc.asyncProperty(
      typed,
      fc.constantFrom(...',;\t'),
      fc.constantFrom('\n', '\r\n', ',\n'),
      async (rows, delimiter, end) => {
        const text = [[...'xyz'], ...sound, ...rows, sound[0]].map((row) => row.join(',') + end).join('');
        const table = await open(text.replaceAll(',', delimiter));
        const ragged = [];
        const expected = await inOrder(table, ({ line }) => ragged.push(line)).catch(() => fc.pre(false));
        expect((await byCode(table)).sort()).toEqual(expected.sort());
        expect(table.ragged.lines).toEqual(ragged);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('rows that were coded before a cell of several lines are not counted twice', async () => {
  const table = await open('x,y\na,b\nc,"two\nlines, and rather long"\n,d\n');
  expect(sorted(await byCode(table))).toBe(',d\na,b\nc,two\nlines, and rather long');
});

test('a NULL in a query is an empty cell, wherever it lies among full ones', async () => {
  const query = () => ({
    cells: ['text'],
    from: `(SELECT if(i % 19 = 0, NULL, 'a') AS text FROM range(5000) AS t(i))`,
  });
  const { values, blocks } = await tables.code({ fields: [{ cells: 1 }], parts: [{ query }] });
  const [{ number }] = await tables.query(`SELECT number FROM ${values} WHERE t0 IS NULL`);
  const [{ numbers }] = blocks([new Uint32Array(5000)]);
  expect([...numbers.keys()].filter((row) => (numbers[row] === number) !== (row % 19 === 0))).toEqual([]);
});

test('a date loses its time of day, and a cell that a file lacks is empty', async () => {
  const table = await open(
    'id,seen\n1,2010-01-31 08:15\n2,2010-01-31T09:00\n3,31 January 2010\n4,1/2/2010 8:15 PM\n5,1/2/2010 10:15:00\n',
  );
  const { values } = await tables.code({
    fields: [{ cells: 2, areDates: true }],
    parts: [{ file: { table, columns: ['seen', undefined] } }],
  });
  expect(await tables.query(`SELECT t0, t1 FROM ${values} ORDER BY 1`)).toEqual([
    { t0: '1/2/2010', t1: null },
    { t0: '2010-01-31', t1: null },
    { t0: '31 January 2010', t1: null },
  ]);
});
