import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { CodeIndex } from './code-index.js';

const book = {
  ICD9CM:
    '038.9 250 250.00 250.01 250.02 250.10 250.13 250.92 360.0 410.01 414.9 415.0 428.0 428.21 999.9 V01.1 E850.0',
  ICD9Proc: '25.0 36.06 38.9 41.1 71.1',
  ICD10CM:
    'C43.9 C4A.0 C44.01 C73 C75.9 C7A.00 C7B.1 C76.0 C91.00 C91.Z0 C91.90 E11.29 E11.65 E11.9 I21.A1 I25.10 ' +
    'M08.00 M1A.00X0 M10.9 T40.1X1A T40.1X2A T40.411A T40.4X1A X71.0XXA',
  ICD10PCS: '0DB68ZX 0DB68ZZ 0DT60ZZ',
  CPT4: '30110 3074F 99213 9921F 99223',
  HCPCS: 'J1815 J9000',
  LOINC: '4548-4 4548-4/high',
  NDC: '00002080001 00002080002 00002090001',
  ATC: 'A10BA02 A10BB01 C10AA05',
  DRG: '5 65 291 2920',
  HPO: 'HP:0002648',
};
const keys = Object.entries(book).flatMap(([system, codes]) =>
  codes.split(' ').map((code) => `${system}:${code}`),
);
const index = new CodeIndex(keys);
const codesOf = (pattern) =>
  keys
    .filter(pattern.fits)
    .map((key) => key.slice(key.indexOf(':') + 1))
    .join(' ');

test.each([
  ['428|ICD9CM:428|icd-9-cm: 428|428*|428.x|428.XX|428%', '428.0 428.21'],
  ['250.x0|250.X0|250._0|250.?0|ICD9CM:250x0|250.*0', '250.00 250.10'],
  ['250.x2', '250.02 250.92'],
  ['250.x0-250.x1', '250.00 250.01 250.10'],
  ['250.0-250.1|250.0-.1|250.00 to 250.13|ICD9CM:2500-2501', '250.00 250.01 250.02 250.10 250.13'],
  ['ICD9CM:410-414|410.x – 414.x|ICD9CM:410-ICD9CM:414', '410.01 414.9'],
  ['900-V09', '999.9 V01.1'],
  ['E850-E858|ICD9CM:E8*|E850.x', 'E850.0'],
  ['38.9', '38.9'],
  ['ICD9CM:38.9|0389', '038.9'],
  ['C43-C44|c43-44', 'C43.9 C4A.0 C44.01'],
  ['C44-C49', 'C44.01'],
  ['C73-C75', 'C73 C75.9'],
  ['C75-C76', 'C75.9 C7A.00 C7B.1 C76.0'],
  ['C7A-C7B', 'C7A.00 C7B.1'],
  ['M05-M10', 'M08.00 M1A.00X0 M10.9'],
  ['M10-M14', 'M10.9'],
  ['C91.0-C91.9', 'C91.00 C91.Z0 C91.90'],
  ['I20-25|i21.0-i25.1', 'I21.A1 I25.10'],
  ['E11.x9|E11.X9', 'E11.29'],
  ['T40.4X1A', 'T40.4X1A'],
  ['T40.xx1A|t40.xx1a', 'T40.1X1A T40.411A T40.4X1A'],
  ['X71.x|X71', 'X71.0XXA'],
  ['0DB68ZX', '0DB68ZX'],
  ['0DB6|0DBxxZx|0DB*', '0DB68ZX 0DB68ZZ'],
  ['99201-99215|HCPCS:99201-99215|99213-25', '99213'],
  ['30000-32999', '30110'],
  ['J0000-J8999|CPT4:J1*', 'J1815'],
  ['4548-4', '4548-4 4548-4/high'],
  ['LOINC:4548-4/high', '4548-4/high'],
  ['NDC:000020800|00002-0800*|0002-0800-*', '00002080001 00002080002'],
  ['ATC:A10|atc:a10*', 'A10BA02 A10BB01'],
  ['DRG:1-300', '5 65 291'],
  ['HP:0002648', 'HP:0002648'],
  ['710-714', ''],
])('%s stand for %s', (texts, codes) => {
  for (const text of texts.split('|')) {
    const pattern = index.read(text);
    expect(codesOf(pattern), text).toBe(codes);
    expect(index.keysOf(pattern).sort(), text).toEqual(keys.filter(pattern.fits).sort());
    expect(codesOf(index.read(pattern.text)), pattern.text).toBe(codes);
  }
});

test('text that names its system needs no keys, and fits codes that were not among them', () => {
  const read = (text) => new CodeIndex().read(text);
  expect(read('ICD9CM:428').fits('ICD9CM:428.1')).toBe(true);
  expect(read('ICD9CM:428').fits('ICD9Proc:42.81')).toBe(false);
  expect(read('DRG:291-293').fits('DRG:292')).toBe(true);
  expect(read('Lab:50912').fits('Lab:50912/high')).toBe(true);
  expect(read('Lab:50912').fits('Lab:509123')).toBe(false);
});

test('what fits two systems is refused, and what is no pattern is not read as one', () => {
  expect(() => index.read('36*')).toThrow('ICD9CM and ICD9Proc. Name the system');
  for (const text of [
    '',
    '*',
    '414-410',
    'ICD9CM:414-410',
    'heart failure',
    'ICD9CM:42.8x',
    'x',
    '999.8',
    'exam*',
  ])
    expect(index.read(text), text).toBeUndefined();
});

test('a range of ICD-9 codes holds just those that sort between its ends', () => {
  const random = new Random('ranges');
  const draw = () => `${100 + random.below(30)}.${String(random.below(100)).padStart(2, '0')}`;
  const codes = Array.from({ length: 300 }, draw);
  for (let round = 0; round < 100; round++) {
    const [low, high] = [draw(), draw()].sort().map((end) => end.slice(0, [3, 5, 6][random.below(3)]));
    const { fits } = index.read(`ICD9CM:${low}-${high}`);
    expect(codes.filter((code) => fits(`ICD9CM:${code}`))).toEqual(
      codes.filter((code) => code >= low && code.slice(0, high.length) <= high),
    );
  }
});
