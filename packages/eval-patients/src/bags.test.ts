import { noDay } from '@medvec/sdk/unstable';
import { expect, test } from 'vitest';
import { knownBefore, rowsByBag, rowsFor, sampleBags } from './bags.js';
import { sourceOf } from './patients.fixtures.js';

// Two stays overlap. In the first, `a` is coded twice, and its later mention is recorded sooner.
const events = [
  ['a', 1, 9, 100],
  ['b', 2, 2, 200],
  ['c', 3, 3, 100],
  ['a', 4, 4, 100],
  ['d', null, null, 300],
].map(([concept, day, knownAt, bag]) => ({ concept, day, knownAt, bag }));
const source = sourceOf([{ patient: '1', heldOut: true, events }], {});
const keys = ['a', 'b', 'd', 'c'];

test('a bag has each concept once, as it was first known, and a bag with no day comes first', async () => {
  const sample = await sampleBags(source, {});
  const [patient] = sample.patients;
  expect(rowsByBag(patient, rowsFor(sample, keys))).toEqual([[2], [0, 3], [1]]);
  expect(patient.known).toEqual([noDay, 4, 3, 2]);
  expect(rowsByBag(patient, rowsFor(sample, ['c']))).toEqual([[], [0], []]);
});

test('what was not known before a day is left out', async () => {
  const [whole, early] = [await sampleBags(source, {}), await sampleBags(source, {}, 4)];
  expect(rowsByBag(knownBefore(whole.patients[0], 4), rowsFor(whole, keys))).toEqual([[], [3], [1]]);
  expect(rowsByBag(early.patients[0], rowsFor(early, keys))).toEqual([[1], [3]]);
});
