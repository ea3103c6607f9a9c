import { expect, test } from 'vitest';
import { Gate } from './gate.js';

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
  [11, '11 rows'],
  [2000, '2,000 rows'],
])('a total of %i is written as "%s"', (total, text) => expect(gate.format(total, 'row')).toBe(text));

test.each([
  ['e.csv: 3 of 1,003 rows left out.', 'e.csv: fewer than 11 of 1,003 rows left out.'],
  ['Left out 1 event, and 1 of 12.', 'Left out fewer than 11 events, and fewer than 11 of 12.'],
  ['Patients with none: 10.', 'Patients with none: fewer than 11.'],
])('the small totals in "%s" are masked', (message, masked) => expect(gate.totalsIn(message)).toBe(masked));

test('numbers that are no totals stay', () => {
  const message =
    'Recoding step 1, minPatients (5): ICD-9 in 2.csv, column dx1: 5.0% of 0, such as 250.1 or 1,200. Set `interval: 7 days`.';
  expect(gate.totalsIn(message)).toBe(message);
});

test('a name is concealed only as a whole, and the longest first', () => {
  const aliases = new Map(Object.entries({ '/in/a (1).csv': 'in/*', 'a (1).csv': '*', a: '$&' }));
  expect(Gate.conceal('/in/a (1).csv, a (1).csv: a bad date', aliases)).toBe('in/*, *: $& bad date');
});
