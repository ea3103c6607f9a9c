import { createEmbedding, Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { atAngles, csv, start } from './evaluating.fixtures.js';
import { pairAuc } from './pair-auc.js';
import { statisticalPower } from './statistical-power.js';

const random = new Random('pairs');
const size = 400;
const named = (system) => Array.from({ length: size }, (_, index) => `${system}${index}`);
const noise = () => random.float() - 0.5;
const embed = (keys, vectorOf) =>
  createEmbedding(keys, Float32Array.from(keys.flatMap((_, row) => vectorOf(row))), 16);
const pairsOf = (first, second, draw = () => random.below(size)) =>
  csv(
    'a,b',
    Array.from({ length: 2000 }, () => [first[draw()], second[draw()]]),
  );
const score = async (plugin, files, embedding) => (await (await start(plugin, files)).evaluate(embedding))[0];

test('a case worked out on paper', async () => {
  // The known pairs lie 10°, 70° and 100° apart, and the only other pair 40°.
  const embedding = atAngles({ 'Drug:a': 0, 'Drug:b': 60, 'Dx:a': -10, 'Dx:b': 100 });
  const pairs = csv('a,b', ['Drug:a,Dx:a', 'Drug:a,Dx:b', 'Drug:b,Dx:a']);
  for (const plugin of [statisticalPower, pairAuc]) {
    const { value, n, covered, statistic } = await score(plugin, { pairs }, embedding);
    expect([value, n, covered]).toEqual([1 / 3, 2, { pairs: 3 }]);
    expect(statistic(Uint32Array.of(0, 0))).toBe(1 / 2);
  }
});

test('random vectors get a power near 0.05 and an AUC near 0.5', async () => {
  const [drugs, diseases] = [named('Drug:'), named('Dx:')];
  const embedding = embed([...drugs, ...diseases], () => Array.from({ length: 16 }, noise));
  const pairs = pairsOf(drugs, diseases);
  expect(Math.abs((await score(statisticalPower, { pairs }, embedding)).value - 0.05)).toBeLessThan(0.015);
  expect(Math.abs((await score(pairAuc, { pairs }, embedding)).value - 0.5)).toBeLessThan(0.02);
});

test.each(['its side of the list', 'a table of types'])(
  'vectors that know only a type gain nothing, where it is told by %s',
  async (way) => {
    const [drugs, diseases, others] = [named('X:drug'), named('X:dx'), named('X:other')];
    const keys = [...drugs, ...diseases, ...others];
    const embedding = embed(keys, (row) => [row < 2 * size ? 2 : -2, ...Array.from({ length: 15 }, noise)]);
    const types = csv(
      'concept,type',
      keys.map((key) => [key, key.replace(/\d+/, '')]),
    );
    const files = { pairs: pairsOf(drugs, diseases), ...(way === 'a table of types' && { types }) };
    expect(Math.abs((await score(statisticalPower, files, embedding)).value - 0.05)).toBeLessThan(0.015);
    expect(Math.abs((await score(pairAuc, files, embedding)).value - 0.5)).toBeLessThan(0.02);
  },
);

test('vectors that know only frequency gain nothing once pairs are matched for it', async () => {
  const [drugs, diseases] = [named('Drug:'), named('Dx:')];
  const keys = [...drugs, ...diseases];
  const counts = Float64Array.from(keys, (_, row) => size - (row % size));
  const embedding = embed(keys, (row) => [(3 * counts[row]) / size, ...Array.from({ length: 15 }, noise)]);
  const evaluator = await start(pairAuc, { pairs: pairsOf(drugs, diseases, () => random.below(size / 3)) });
  expect(Math.abs((await evaluator.evaluate({ ...embedding, counts }))[0].value - 0.5)).toBeLessThan(0.02);
  expect(evaluator.log.warn).toEqual([]);
  expect((await evaluator.evaluate(embedding))[0].value).toBeGreaterThan(0.8);
  expect(evaluator.log.warn.join()).toContain('not matched for frequency');
});

test('where every pair is known, there is nothing to compare with', async () => {
  await expect(score(pairAuc, { pairs: 'a,b\nA:a,B:b\n' }, atAngles({ 'A:a': 0, 'B:b': 1 }))).rejects.toThrow(
    'no random pairs',
  );
});
