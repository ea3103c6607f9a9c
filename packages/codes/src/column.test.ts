import { expect, test } from 'vitest';
import { describeLeftOut, readCodeColumn } from './column.js';

const place = { where: 'claims.csv, column dx', option: ['system'] };
const read = (system, cells) => readCodeColumn(system, Object.entries(cells), place);
const keysOf = (system, cells) => Object.fromEntries(read(system, cells).keys);

test('a dotted column gets back the zeros that a spreadsheet dropped', () => {
  expect(keysOf('ICD9CM', { 38: 1, 38.9: 1, 401.9: 5 })).toEqual({
    38: 'ICD9CM:038',
    38.9: 'ICD9CM:038.9',
    401.9: 'ICD9CM:401.9',
  });
});

test('it warns that zeros at the end went too, unless some are still there', () => {
  expect(read('ICD9CM', { 38.9: 1, 250.1: 1 }).warnings).toEqual([
    expect.stringMatching(/250\.10 now counts as 250\.1/),
  ]);
  expect(read('ICD9CM', { 38.9: 1, '250.10': 1 }).warnings).toEqual([]);
  expect(read('ICD9CM', { 401.9: 1, 250.1: 1 }).warnings).toEqual([]);
});

test('an undotted column that lost its zeros is refused', () => {
  expect(() => read('ICD9CM', { 38: 1, 389: 4, 4019: 90 })).toThrow(
    /claims\.csv, column dx has lost its leading zeros.*389 could be 038\.9 or 389.*as text/,
  );
});

test('a stray short value is only counted where other codes kept their zeros', () => {
  const column = read('ICD9CM', { 38: 1, '0389': 4, 389: 2 });
  expect(column.leftOut).toEqual({ 'leading zeros dropped': 1 });
  expect([...column.keys.values()].sort()).toEqual(['ICD9CM:038.9', 'ICD9CM:389']);
});

test('a few ICD-10 codes in an ICD-9 column are counted, and many are an error', () => {
  const few = read('ICD9CM', { 4019: 98, 'E11.9': 1, I10: 1, NA: 50 });
  expect(few.systems).toEqual([{ system: 'ICD9CM', codes: 100, leftOut: { 'looks like ICD-10': 2 } }]);
  expect([...few.keys.values()]).toEqual(['ICD9CM:401.9']);
  expect(() => read('ICD9CM', { 4019: 80, I10: 20 })).toThrow(
    /declared ICD9CM but looks like ICD-10 \(20 of 100/,
  );
  expect(() => read('ICD10CM', { 4019: 20, I10: 80 })).toThrow(/declared ICD10CM but looks like ICD-9/);
});

test('ten-digit NDCs are counted and explained, and only the terminal sees them', () => {
  const said = { warn: [], detail: [] };
  const log = { warn: (text) => said.warn.push(String(text)), detail: (text) => said.detail.push(text) };
  describeLeftOut(read('NDC', { 1234567890: 3, '00378037301': 7, 0: 9 }), place.where, log);
  expect(said.warn).toEqual([
    expect.stringMatching(/left out 3 of 10 codes \(ambiguous 10-digit NDC\)\. Without hyphens/),
  ]);
  expect(said.warn[0]).not.toContain('1234567890');
  expect(said.detail).toEqual(['For example: 1234567890']);
});

test('with no system, a column holds full keys', () => {
  expect(keysOf(undefined, { 'icd9cm:25000': 1, 'Multum:d03807': 1 })).toEqual({
    'icd9cm:25000': 'ICD9CM:250.00',
    'Multum:d03807': 'Multum:d03807',
  });
  expect(() => read(undefined, { 25000: 1 })).toThrow(
    /holds bare codes, such as "25000"\. Say which `system`/,
  );
});

test.each([[{ '038.9': 1, 401.9: 5 }], [{ 4019: 5, 25000: 5 }]])(
  'a procedure among the diagnoses %j is left out',
  (cells) => {
    const column = read('ICD9CM', { ...cells, 36.06: 1 });
    expect([column.keys.has('36.06'), column.leftOut]).toEqual([false, { 'likely a procedure': 1 }]);
  },
);

test('a system whose name fits several is an error, but not in a stray cell', () => {
  expect(() => read('ICD-9', { 3606: 1 })).toThrow('could be ICD9CM or ICD9Proc');
  expect(() => read(undefined, { 'ICD9:3606': 30, 'Drug:a': 70 })).toThrow('could be ICD9CM or ICD9Proc');
  const strays = read(undefined, { 'ICD9:3606': 1, 'ICD10CM:4019': 1, 'ICD9CM:38': 1, 'Drug:a': 9 });
  expect([...strays.keys.values()]).toEqual(['Drug:a']);
  expect(strays.leftOut).toEqual({ 'system unclear': 1, 'looks like ICD-9': 1, 'leading zeros dropped': 1 });
});

test("codes of the United States declared as WHO's are refused", () => {
  expect(() => read('ICD-10', { I10: 80, J45909: 20 })).toThrow(/looks like ICD-10-CM.*as ICD10CM/);
});

test('`system` may go by the start of each code', () => {
  expect(keysOf({ prefixes: { D_: 'ICD9CM', P_: 'ICD9Proc' } }, { D_3606: 1, P_3606: 1, X_1: 1 })).toEqual({
    D_3606: 'ICD9CM:360.6',
    P_3606: 'ICD9Proc:36.06',
  });
  expect(() => read({ column: 'kind' }, { 3606: 1 })).toThrow('has no column to take `system` from');
});
