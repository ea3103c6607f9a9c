import { expect, test } from 'vitest';
import { embeddingOf } from '../reading.fixtures.js';
import { ConceptSpace } from './concept-space.js';

const space = new ConceptSpace({
  ...embeddingOf({
    'ICD9CM:250.70': [1, 0, 0],
    'ICD9CM:250.00': [4, 3, 0],
    'ICD9CM:360.6': [0, 1, 0],
    'ICD9Proc:36.06': [0, 0, 0],
    'NDC:01234567890': [1, 0, 1],
    'Drug:timolol': [0, 1, 1],
  }),
  labels: new Map([
    ['ICD9CM:250.70', 'Diabetes with Ménière’s disease'],
    ['ICD9CM:250.00', 'Diabetes mellitus'],
    ['NDC:01234567890', 'Metformin 250 mg'],
  ]),
});
const keysOf = (neighbours) => neighbours.map(({ key }) => key);

test.each(['25070', '250.70', ' icd9cm:25070 ', 'IDX_250.70', 'menieres diab'])(
  '"%s" finds its concept',
  (typed) => {
    expect(space.find(typed)).toBe('ICD9CM:250.70');
  },
);

test('other systems are found by their own spellings', () => {
  expect(['1234-5678-90', 'TIMOLOL', '36.06'].map((typed) => space.find(typed))).toEqual([
    'NDC:01234567890',
    'Drug:timolol',
    'ICD9Proc:36.06',
  ]);
});

test('what fits several concepts lists them, and a part of a code fits none', () => {
  expect(() => space.find('diabetes')).toThrow(
    /fits 2 concepts.*\n {2}ICD9CM:250.70 .*\n {2}ICD9CM:250.00 {2}Diabetes mellitus/,
  );
  expect(() => space.find('3606')).toThrow(/ICD9CM:360.6\n {2}ICD9Proc:36.06/);
  expect(() => space.find('250')).toThrow(/No concept.*start so:\n {2}ICD9CM:250.00 .*\n {2}ICD9CM:250.70/);
});

test('neighbours come by cosine, of a system or of each', () => {
  expect(space.neighbours('25070', { k: 2 })).toEqual([
    { key: 'ICD9CM:250.00', label: 'Diabetes mellitus', similarity: 0.8 },
    { key: 'NDC:01234567890', label: 'Metformin 250 mg', similarity: expect.closeTo(Math.SQRT1_2) },
  ]);
  expect(keysOf(space.neighbours('25070', { system: 'icd-9-cm' }))).toEqual([
    'ICD9CM:250.00',
    'ICD9CM:360.6',
  ]);
  expect(space.neighbours('25070', { k: 1, by: 'system' }).map(({ group }) => group)).toEqual([
    'ICD9CM',
    'NDC',
    'Drug',
  ]);
  expect(() => space.neighbours('25070', { system: 'NCD' })).toThrow('Did you mean "NDC"?');
});

test('an analogy carries a drug’s step to its disease over to another drug', () => {
  expect(space.analogy('01234567890', '25070', 'timolol', { k: 1 })).toEqual([
    { key: 'ICD9CM:360.6', label: null, similarity: 1 },
  ]);
});
