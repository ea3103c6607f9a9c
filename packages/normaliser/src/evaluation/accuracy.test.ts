import { expect, test } from 'vitest';
import { confusionsOf } from './confusions.js';
import { examplesOf, start } from '../normaliser.fixtures.js';
import { withThreshold } from '../answers/threshold.js';

const candidate = (concept, probability) => ({ concept, name: concept.toUpperCase(), probability });
const answers = {
  'Seen  one': [candidate('a', 0.95)],
  right: [candidate('a', 0.65)],
  second: [candidate('b', 0.61), candidate('a', 0.3)],
  wrong: [candidate('b', 0.2)],
  silent: [],
};
const model = {
  names: new Map([['a', 'A']]),
  rank: async (phrases) => phrases.map((phrase) => answers[phrase]),
};
const trial = {
  model,
  train: examplesOf({ a: ['seen one'] }),
  test: examplesOf({ a: Object.keys(answers) }),
};

test('scores as worked out on paper', async () => {
  const [all, unseen, top, calibration] = await (await start({ use: 'accuracy' })).product.evaluate(trial);
  expect(all).toMatchObject({ metric: 'all', value: 2 / 5, n: 5, queries: { values: [1, 1, 0, 0, 0] } });
  expect(unseen).toMatchObject({ metric: 'unseen', value: 1 / 4, n: 4 });
  expect(top).toMatchObject({ metric: 'top-5', value: 3 / 5 });
  expect(calibration.value).toBeCloseTo((0.05 + (0.65 + 0.61 - 1) + 0.2) / 4);
  expect(calibration.statistic(Uint32Array.of(3, 3))).toBeCloseTo(0.2);
  expect(calibration.lowerIsBetter).toBe(true);
});

test('counts confusions over the folds, but not what the threshold withholds', async () => {
  expect(await confusionsOf([trial, trial])).toEqual([{ expected: 'A', answered: 'B', count: 4 }]);
  expect(await confusionsOf([{ ...trial, model: withThreshold(model, 0.5) }])).toMatchObject([{ count: 1 }]);
});
