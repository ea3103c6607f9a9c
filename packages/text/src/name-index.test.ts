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
  expect(index.starting('hepatitis c')).toEqual(['a', 'b']);
  expect(['a', 'b'].map((key) => index.looseness(key, 'hepatitis c'))).toEqual([2, 0]);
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

test.each([
  ['insulin dependent', 'Insulin-dependent diabetes', 'Non-insulin-dependent diabetes'],
  ['noninsulin dependent', 'Non insulin dependent diabetes', 'Insulin-dependent diabetes'],
  ['uncontrolled', 'Type II, uncontrolled', 'Type II, not stated as uncontrolled'],
  ['not stated as uncontrolled', 'Type II, not stated as uncontrolled', 'Type II, uncontrolled'],
  ['intractable migraine', 'Migraine, intractable', 'Migraine, not intractable, with status migrainosus'],
  [
    'status migrainosus',
    'Migraine, not intractable, with status migrainosus',
    'Migraine w/o status migrainosus',
  ],
  ['pressure ulcers', 'Pressure ulcer of heel', 'Non-pressure chronic ulcer of heel'],
  [
    'loss of consciousness',
    'Concussion with loss of consciousness',
    'Concussion with no loss of consciousness',
  ],
  [
    'perforation',
    'Ulcer without hemorrhage, with perforation',
    'Ulcer without hemorrhage, perforation or obstruction',
  ],
  ['ulcer without bleeding', 'Ulcer w/o bleeding', 'Ulcer with bleeding, without obstruction'],
  ['eclampsia', 'Eclampsia in labor', 'Severe pre-eclampsia'],
  ['type 2', 'Diabetes, type II', 'Diabetes, type I'],
  ['anaemias', 'Aplastic anemia', 'Anemone sting'],
  ['kidney injuries', 'Injury to kidneys', 'Kidney stone'],
])('"%s" finds "%s", and not "%s"', (text, wanted, other) => {
  expect(new NameIndex(new Map(Object.entries({ wanted, other }))).holding(text)).toEqual(['wanted']);
});
