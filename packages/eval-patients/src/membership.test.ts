import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { membership } from './membership.js';
import { embeddingOf, evaluatorOf, patientOf, range, sourceOf } from './patients.fixtures.js';

const keys = range(1200).map((n) => `X:${n}`);
const counts = Object.fromEntries(keys.map((key) => [key, 11]));
const patients = range(600).map((id) => patientOf(id, id % 2 === 1, [keys[2 * id], keys[2 * id + 1]]));

/** Random vectors, in which the two concepts of each of these patients are alike. */
function rememberingOnly(remembers) {
  const random = new Random('membership');
  const draw = () => range(16).map(() => random.float() - 0.5);
  const vectors = patients.flatMap((patient) => {
    const own = draw();
    return [own, remembers(patient) ? own : draw()];
  });
  return embeddingOf(Object.fromEntries(keys.map((key, row) => [key, vectors[row]])));
}

test('it is 1 for vectors that remember training, and about a half for those that do not', async () => {
  const audit = await evaluatorOf(membership, sourceOf(patients, counts));
  expect(await audit.evaluate(rememberingOnly(({ heldOut }) => !heldOut))).toMatchObject([
    { metric: 'auc', value: 1, n: 600, lowerIsBetter: true },
  ]);
  const [{ value }] = await audit.evaluate(rememberingOnly(() => false));
  expect(Math.abs(value - 0.5)).toBeLessThan(0.06);
});

test('pairs from `until` on were never trained on, and do not count', async () => {
  const audit = await evaluatorOf(membership, sourceOf(patients, counts, { until: 0 }));
  await expect(audit.concepts()).rejects.toThrow('Too few held-out patients to score: 0 patients');
});
