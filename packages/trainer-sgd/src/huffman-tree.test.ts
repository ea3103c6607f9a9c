import { expect, test } from 'vitest';
import { huffmanPaths } from './huffman-tree.js';

function pathsOf(counts) {
  const { pathStarts, pathSteps } = huffmanPaths(Float64Array.from(counts));
  return counts.map((_, concept) => [...pathSteps.subarray(pathStarts[concept], pathStarts[concept + 1])]);
}

test('gives the codes of a tree worked out on paper', () => {
  // 5 + 9 = 14, 12 + 13 = 25, 14 + 16 = 30, 25 + 30 = 55 and 45 + 55 make inner nodes 0 to 4.
  const paths = pathsOf([45, 13, 12, 16, 9, 5]);
  expect(paths.map((path) => path.map((step) => step & 1).join(''))).toEqual([
    '0',
    '101',
    '100',
    '111',
    '1101',
    '1100',
  ]);
  expect(paths.map((path) => path.map((step) => step >> 1).join(''))).toEqual([
    '4',
    '431',
    '431',
    '432',
    '4320',
    '4320',
  ]);
});

test('concepts that never occur make a balanced tree, not a chain', () => {
  const depths = pathsOf([1, ...Array(1024).fill(0)]).map((path) => path.length);
  expect(depths).toEqual([1, ...Array(1024).fill(11)]);
});
