import { expect, test } from 'vitest';
import { readCode } from './systems.js';

test.each([
  ['W21.89A', 'W21.89XA'],
  ['w19a', 'W19.XXXA'],
  ['W19.XD', 'W19.XXXD'],
  ['S72.90K', 'S72.90XK'],
  ['T36.01A', 'T36.0X1A'],
  ['T36.91A', 'T36.91XA'],
  ['S06.0AA', 'S06.0XAA'],
  ['M48.40A', 'M48.40XA'],
  ['O32.10', 'O32.1XX0'],
  ['E11.371', 'E11.37X1'],
])('ICD-10-CM %s has lost the placeholders of %s', (typed, code) => {
  expect(readCode('ICD10CM', typed)).toEqual({ code });
});

test.each([
  'S06.0XA',
  'S02.11B',
  'T50.A',
  'W44.D',
  'Y93.A',
  'M80.0A',
  'F32.A',
  'O32.1',
  'O31.00',
  'E11.37',
  'T36.0X1',
])('%s is whole as it stands', (code) => expect(readCode('ICD10CM', code)).toEqual({ code }));
