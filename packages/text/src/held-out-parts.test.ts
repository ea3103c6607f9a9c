import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { heldOutParts } from './held-out-parts.js';

const rowsOf = (phrases) => phrases.map((phrase) => ({ phrase, concept: 0 }));
const partsOf = (examples, names = []) =>
  heldOutParts({ examples: rowsOf(examples), names: rowsOf(names) }, new Random(1)).map((part) =>
    [...part].map(({ phrase }) => phrase).sort(),
  );

test('near-copies are held out together, and a name never is', () => {
  const pairs = ['became', 'emotions', 'felt', 'mood', 'very'].map((word) => [
    `${word} flat`,
    `${word} flat too`,
  ]);
  expect(partsOf([...pairs.flat().reverse(), 'Flat affect'], ['Flat affect'])).toEqual(pairs);
});

test('repeats of a phrase are spread over the parts', () => {
  const parts = partsOf(Array(50).fill('nausea'));
  expect([parts.length, parts.flat().length]).toEqual([5, 50]);
});
