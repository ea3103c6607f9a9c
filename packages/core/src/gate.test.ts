import { expect, test } from 'vitest';
import { Gate } from './gate.js';
import { message, total } from './message.js';

const gate = new Gate();

test('a label is the commonest wording that enough patients have, or none', () => {
  expect(gate.commonest(Object.entries({ remark: 1, Diabetes: 11, 'Type 2 diabetes': 30 }))).toBe(
    'Type 2 diabetes',
  );
  expect(gate.commonest(Object.entries({ b: 11, a: 11 }))).toBe('a');
  expect(gate.commonest(Object.entries({ a: 10, b: 10 }))).toBeUndefined();
});

test.each([
  [0, '0 rows'],
  [1, 'fewer than 11 rows'],
  [10, 'fewer than 11 rows'],
  [11, '20 rows'],
  [97, '100 rows'],
  [903, '900 rows'],
  [2000, '2,000 rows'],
])('a total of %i is written as "%s"', (total, text) => expect(gate.format(total, 'row')).toBe(text));

test('the terminal and the count of one concept stay exact', () => {
  expect([Gate.open.format(3, 'row'), Gate.open.format(903), gate.formatCount(903)]).toEqual([
    '3 rows',
    '903',
    '903',
  ]);
});

test.each([
  [message`e.csv: ${total(3)} of ${total(1003, 'row')}.`, 'e.csv: fewer than 11 of 1,000 rows.'],
  [message`Rows (${total(3)}), or ${total(4)}/day.`, 'Rows (fewer than 11), or fewer than 11/day.'],
  [
    message`${total(1, 'entry', 'entries')} had the code 8 in step ${2}.`,
    'fewer than 11 entries had the code 8 in step 2.',
  ],
  [message`Left out ${message`${total(2, 'row')}`}.`, 'Left out fewer than 11 rows.'],
])('the totals in "%s" are masked, and nothing else', (warning, masked) => {
  expect(gate.warning({ message: String(warning), parts: warning.parts })).toBe(masked);
});

test('a warning in plain text is passed on only if it has no figures', () => {
  expect(gate.warning({ message: 'No bag holds a pair.' })).toBe('No bag holds a pair.');
  expect(gate.warning({ message: 'Left out 3 rows.' })).not.toMatch(/3/);
});

test.each([
  [55, 60, 500, 49],
  [60, 500, 60, 49],
  [49, 60, 60, 49],
  [30, 60, 500, 30],
  [21, 21, 500, 0],
  [22, 22, 500, 11],
  [10, 500, 500, 0],
])(
  'a pair of %i patients, of concepts with %i and %i, is released as %i',
  (both, first, second, released) => {
    expect(gate.releasedCount(both, first, second)).toBe(released);
    expect(Gate.open.releasedCount(both, first, second)).toBe(both);
  },
);

test('a name is concealed only as a whole, and the longest first', () => {
  const aliases = new Map(Object.entries({ '/in/a (1).csv': 'in/*', 'a (1).csv': '*', a: '$&' }));
  expect(Gate.conceal('/in/a (1).csv, a (1).csv: a bad date', aliases)).toBe('in/*, *: $& bad date');
});
