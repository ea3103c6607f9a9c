import { batchEvents, Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { spaceOf } from '../../vectors/src/search/space.fixtures.js';
import { wholeHistories } from './histories.js';
import { PatientIndex } from './patient-index.js';

function indexOf(patients, space) {
  const histories = () =>
    Object.entries(patients).map(([patient, concepts]) => ({
      patient,
      events: concepts.map((concept) => ({ concept, day: null, knownAt: null })),
    }));
  return PatientIndex.of(
    wholeHistories(() => batchEvents(histories())),
    space,
    { log: { info() {} }, progress() {} },
  );
}

const plane = spaceOf({ 'X:a': [0, 0], 'X:b': [3, 4], 'X:c': [6, 8] });
const few = {
  ann: ['X:a', 'X:b', 'X:a'],
  bob: ['X:a', 'X:b', 'X:c'],
  cy: ['X:c', 'X:unknown'],
  di: ['X:unknown'],
};

test('a case worked out on paper', async () => {
  // The three concepts lie on a line, 5 apart. Of Ann's halves, a sixth in effect goes 10 to c, and a sixth 5.
  const [bob, cy, ...others] = (await indexOf(few, plane)).similar('ann');
  expect([bob.patient, bob.distance, others]).toEqual(['bob', 2.5, []]);
  expect(cy).toEqual({
    patient: 'cy',
    distance: 7.5,
    matches: [
      { from: 'X:b', to: 'X:c', share: 0.5, distance: 5 },
      { from: 'X:a', to: 'X:c', share: 0.5, distance: 10 },
    ],
  });
});

test('a query is a list of concepts, or a patient who has some', async () => {
  const index = await indexOf(few, plane);
  expect(index.similar(['b', 'X:a'], { k: 1 })).toMatchObject([{ patient: 'ann', distance: 0 }]);
  expect(index.patients).toEqual(['ann', 'bob', 'cy']);
  expect(() => index.similar('di')).toThrow('no concept with a vector');
  expect(() => index.similar('ed')).toThrow('no patient "ed"');
});

test('the pruned search gives what the full search does, ties included', async () => {
  const random = new Random('patients');
  const keys = Array.from({ length: 25 }, (_, index) => `X:${index}`);
  const space = spaceOf(
    Object.fromEntries(keys.map((key) => [key, [random.below(4), random.below(4), random.float()]])),
  );
  const draw = () =>
    Array.from({ length: 1 + random.below(1 + random.below(12)) }, () => keys[random.below(keys.length)]);
  const index = await indexOf(
    Object.fromEntries(Array.from({ length: 400 }, (_, id) => [`p${id}`, draw()])),
    space,
  );
  for (const patient of index.patients.slice(0, 15)) {
    const all = index.similar(patient, { k: 400 });
    expect(all).toHaveLength(399);
    for (const k of [1, 3, 25]) expect(index.similar(patient, { k })).toEqual(all.slice(0, k));
  }
});
