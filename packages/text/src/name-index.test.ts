import { expect, test } from 'vitest';
import { NameIndex } from './name-index.js';

const index = new NameIndex(
  new Map([
    ['a', 'Chronic hepatitis'],
    ['b', 'Hepatitis C'],
    ['c', 'Ménière’s disease'],
    ['d', 'Heart disease without heart failure'],
    ['e', 'Heart failure'],
    ['f', 'Warfarin 2.5 mg'],
  ]),
);

test('a name is found whatever its case, accents and apostrophes', () => {
  expect(index.equalTo('MENIERES disease')).toEqual(['c']);
  expect(index.equalTo('disease')).toEqual([]);
});

test('words may be cut short, which makes a looser match', () => {
  expect(index.starting('hepatitis c')).toEqual([
    { key: 'a', looseness: 2 },
    { key: 'b', looseness: 0 },
  ]);
  expect(index.holding('hepat c')).toEqual(['b']);
});

test('a name does not hold what it excludes', () => {
  expect(index.holding('heart failure')).toEqual(['e']);
  expect(index.holding('without failure')).toEqual(['d']);
});

test('a number alone finds nothing, and a decimal is one word', () => {
  expect(index.starting('2.5')).toEqual([]);
  expect(index.holding('warfarin 2.5')).toEqual(['f']);
  expect(index.holding('warfarin 5')).toEqual([]);
});
