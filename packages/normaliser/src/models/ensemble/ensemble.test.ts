import { expect, test } from 'vitest';
import { examplesOf, fit, scratch, start, termsOf } from '../../normaliser.fixtures.js';
import { mixtureWeights } from './member-weights.js';

const members = [{ use: 'ngrams' }, { use: 'ngrams', synonyms: false, lexical: { abbreviations: false } }];
const terminology = termsOf({ 1: 'Hypertension', 2: 'Increased appetite', 3: 'Renal pain' });
const probabilityOf = async (model, phrase, wanted) =>
  (await model.rank([phrase], 5))[0].find(({ concept }) => concept === wanted)?.probability ?? 0;

test.each([
  [undefined, 1 / 2],
  [[3, 1], 3 / 4],
])('with no examples and the weights %j, it gives the mean of its members', async (weights, share) => {
  const [one, other, mean] = await Promise.all(
    [...members, { use: 'ensemble', members, weights }].map(async (choice) =>
      probabilityOf(await fit(choice, { terminology }), 'htn increases', '1'),
    ),
  );
  expect(one).not.toBeCloseTo(other);
  expect(mean).toBeCloseTo(share * one + (1 - share) * other, 12);
});

test('the member that knows the held-out phrases weighs more, also once saved', async () => {
  const data = { terminology, examples: [], validation: examplesOf({ 1: Array(200).fill('htn') }) };
  const [{ product }, saved] = [await start({ use: 'ensemble', members }), scratch()];
  await (await product.fit(data)).save(saved());
  const [one, other] = await Promise.all(
    members.map(async (member) => probabilityOf(await fit(member, data), 'htn', '1')),
  );
  const [weight] = mixtureWeights([Array(200).fill(one), Array(200).fill(other)]);
  expect(weight).toBeGreaterThan(0.8);
  expect(await probabilityOf(await product.load(saved()), 'htn', '1')).toBeCloseTo(
    weight * one + (1 - weight) * other,
    2,
  );
});

test('weights follow the share of cases that each member gets right', () => {
  const first = [...Array(100).fill(1), ...Array(20).fill(0), 0];
  const second = [...Array(100).fill(0), ...Array(20).fill(1), 0];
  expect(mixtureWeights([first, second])).toEqual([120 / 160, 40 / 160]);
});

test('needs a weight for each member', async () => {
  await expect(start({ use: 'ensemble', members, weights: [1] })).rejects.toThrow('one weight for each');
});
