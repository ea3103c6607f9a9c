import { startPlugin } from 'medvec/testing';
import { expect, test } from 'vitest';
import { examplesOf } from '../../normaliser/src/normaliser.fixtures.js';
import { accuracy } from './accuracy.js';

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
  read: async (phrases) =>
    phrases.map((phrase) => ({
      status: answers[phrase][0]?.probability > 0.6 ? 'auto' : 'review',
      candidates: answers[phrase],
    })),
};
const trial = {
  model,
  train: examplesOf({ a: ['seen one'] }),
  test: examplesOf({ a: Object.keys(answers) }),
};

async function evaluate(trial, method = 'evaluate') {
  const started = await startPlugin(accuracy);
  return Promise.resolve(started.product[method](trial)).finally(() => started.close());
}

test('scores as worked out on paper', async () => {
  const [all, unseen, top, calibration] = await evaluate(trial);
  expect(all).toMatchObject({ metric: 'all', value: 2 / 5, n: 5, queries: { values: [1, 1, 0, 0, 0] } });
  expect(unseen).toMatchObject({ metric: 'unseen', value: 1 / 4, n: 4 });
  expect(top).toMatchObject({ metric: 'top-5', value: 3 / 5 });
  expect(calibration.value).toBeCloseTo((0.05 + (0.65 + 0.61 - 1) + 0.2) / 4);
  expect(calibration.statistic(Uint32Array.of(3, 3))).toBeCloseTo(0.2);
  expect(calibration.lowerIsBetter).toBe(true);
});

async function scoresOf(changes) {
  const measurements = await evaluate({ ...trial, ...changes });
  return Object.fromEntries(measurements.map(({ metric, value, n }) => [metric, [value, n]]));
}

test('coverage, and accuracy among the answered', async () => {
  expect(await scoresOf({})).toMatchObject({ coverage: [4 / 5, 5], answered: [2 / 4, 4] });
});

test('the share that is automatic, and its precision', async () => {
  expect(await scoresOf({})).toMatchObject({ auto: [3 / 5, 5], 'auto-precision': [2 / 3, 3] });
});

test('`lookup` gives a training phrase its commonest concept, and a name its only one', async () => {
  const train = examplesOf({ a: ['seen one', 'Seen one', 'right'], b: ['seen one', 'right', 'right'] });
  const terminology = ['a second', 'a wrong', 'b wrong'].map((row) => ({
    concept: row[0],
    name: row.slice(2),
  }));
  const { lookup } = await evaluate({ ...trial, train, terminology }, 'baselines');
  expect(lookup.map(({ metric, value }) => [metric, value])).toEqual([
    ['all', 2 / 5],
    ['auto', 3 / 5],
    ['auto-precision', 2 / 3],
  ]);
});

test('any of several right answers counts, in one row or in two', async () => {
  const test = [
    ...examplesOf({ a: ['second'], b: ['second'] }),
    { phrase: 'wrong', concept: 'a', alternatives: ['b'] },
  ];
  expect(await scoresOf({ test })).toMatchObject({ all: [1, 3], 'by-row': [2 / 3, 3] });
});

test('a phrase is seen if training has it in another spelling, or if it is a name', async () => {
  const train = examplesOf({ a: ['seen, 1', 'Sécond!'] });
  expect((await scoresOf({ train, terminology: [{ concept: 'a', name: 'Wrong' }] })).unseen).toEqual([
    1 / 2,
    2,
  ]);
});
