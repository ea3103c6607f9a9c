import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';

const { open, inOrder, bySql } = useTables();

test.each([...';|,'])(
  'a quote that opens one cell and a quote that ends a later one take no row, between %j',
  async (delimiter) => {
    for (const rows of [
      [
        ['"so tired', 'fatigue'],
        ['sore head', 'headache'],
        ['cut of 5"', 'wound'],
      ],
      [
        ['ann', '"so tired', 'R53.83'],
        ['bo', 'sore head', 'R51'],
        ['cy', 'cut of 5"', 'T14.8'],
      ],
      [
        ['E11.9', '"brittle'],
        ['I10', 'high'],
        ['J45.909', 'wheezy'],
        ['T14.8', '5"'],
      ],
    ]) {
      const header = ['x', 'y', 'z'].slice(0, rows[0].length);
      const table = await open([header, ...rows].map((row) => `${row.join(delimiter)}\n`).join(''));
      expect([await inOrder(table), await bySql(table)]).toEqual([rows, rows]);
    }
  },
);

test('a ragged row between the two quotes is named, and the others are kept', async () => {
  const table = await open('phrase;concept\n"so tired;a\nsore;b\nsore;head;c\nitch;d\ncut of 5";e\n');
  expect((await bySql(table)).map(([, concept]) => concept)).toEqual([...'abde']);
  expect(table.ragged.lines).toEqual([4]);
});

test('prose with semicolons is still one cell', async () => {
  const note = 'fever; cough\nrash; itch; pain\nwell; home';
  expect(await inOrder(await open(`id;note;code\nann;"${note}";R50\n`))).toEqual([['ann', note, 'R50']]);
});
