import { expect, test } from 'vitest';
import { readCodeColumn } from './column.js';

function read(system, ...codes) {
  const { keys, warnings } = readCodeColumn(
    system,
    codes.map((code) => [code, 1]),
    { where: 'stays.csv' },
  );
  return [[...keys.values()].map((key) => key.split(':')[1]).join(' '), warnings.join()];
}

test('in a system of one width, a code that has lost its zeros gets them back', () => {
  expect(read('DRG', '065', '65', '65.0', '3', '470', 'X1')).toEqual([
    '065 065 065 003 470 X1',
    expect.stringContaining('are restored'),
  ]);
  expect(read('Phecode', '008.5', '8.5', '250.2')[0]).toBe('008.5 008.5 250.2');
});

test('where widths vary, the codes stay apart and the doubt is told', () => {
  expect(read('Own', '0389', '389', '25000')).toEqual([
    '0389 389 25000',
    expect.stringContaining('seems to have lost'),
  ]);
});

test('zeros alone are no sign', () => {
  expect(read('DRG', '065', '66', '470')).toEqual(['065 66 470', '']);
});
