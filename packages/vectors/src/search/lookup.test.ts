import { indexKeys } from '@medvec/core';
import { expect, test } from 'vitest';
import { Lookup } from './lookup.js';

/** The most frequent first. */
const labels = new Map([
  ['ICD9Proc:42.33', 'Endoscopic excision of esophagus'],
  ['ICD9CM:V05.3', 'Vaccination against viral hepatitis'],
  ['ICD9CM:571.40', 'Chronic hepatitis'],
  ['ICD9CM:070.54', 'Chronic hepatitis C'],
  ['ICD9CM:423.9', 'Disease of pericardium'],
  ['ICD9CM:423.3', 'Cardiac tamponade'],
]);
const keys = [...labels.keys()];
const lookup = new Lookup({ keys, labels, counts: Float64Array.of(6, 5, 4, 3, 2, 1) }, indexKeys(keys));

test('a whole word comes before the start of a word, and the middle of one is no match', () => {
  expect(lookup.matches('hepatitis c')).toEqual(['ICD9CM:070.54']);
  expect(lookup.suggestions('hepatitis c')).toEqual(['ICD9CM:070.54', 'ICD9CM:571.40']);
  expect(lookup.matches('hepatitis')).toEqual(['ICD9CM:V05.3', 'ICD9CM:571.40', 'ICD9CM:070.54']);
});

test.each([
  ['423.3', ['ICD9CM:423.3']],
  ['4233', ['ICD9Proc:42.33', 'ICD9CM:423.3']],
  ['icd9cm:423', ['ICD9CM:423.3', 'ICD9CM:423.9']],
  ['070 hep', ['ICD9CM:070.54']],
  ['?', []],
  [' ', []],
])('"%s" suggests %j', (typed, expected) => {
  expect(lookup.suggestions(typed)).toEqual(expected);
});
