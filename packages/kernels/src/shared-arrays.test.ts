import { expect, test } from 'vitest';
import { clear, copyInto } from './shared-arrays.js';

const sevens = (length) => new Uint32Array(new SharedArrayBuffer(4 * length)).fill(7);

test.each([0, 1, 1025, 3000])('clearing %i numbers leaves their neighbours', (length) => {
  const all = sevens(length + 2);
  clear(all.subarray(1, -1));
  expect([...all]).toEqual([7, ...Array(length).fill(0), 7]);
});

test('a copy is made once, at its place, and one that does not fit is refused', () => {
  const all = sevens(7);
  copyInto(all.subarray(1), Uint32Array.of(0, 1, 2).subarray(1), 1);
  copyInto(all, new Uint32Array(), 7);
  expect([...all]).toEqual([7, 7, 1, 2, 7, 7, 7]);
  expect(() => copyInto(all, Uint32Array.of(1, 2), 6)).toThrow(RangeError);
});
