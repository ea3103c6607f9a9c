import { Random } from '@medvec/core';
import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';

const ids = Array.from({ length: 400 }, (_, id) => id);
const isCase = (id) => id % 3 === 0;
const isHeldOut = (id) => id % 4 === 0;
const table = (header, rows) => [header, ...rows, ''].join('\n');

/** A patient draws from one of two pools of codes. Every case has the code `event` on 1 June. */
function claims(poolOf) {
  const random = new Random('held out');
  return ids.flatMap((id) => [
    ...[1, 2, 3].map((day) => `${id},2010-01-0${day},${poolOf(id)}${random.below(60)}`),
    ...(isCase(id) ? [`${id},2010-06-01,event`] : []),
  ]);
}
const telling = claims((id) => (isCase(id) ? 'a' : 'b'));
const untelling = claims((id) => (id % 7 < 3 ? 'a' : 'b'));
const spellings = ['0 1', 'No Yes', 'FALSE TRUE', '0.0 1.0', '0.0E+00 1.0E+00'].map((pair) =>
  pair.split(' '),
);
const outcomes = (line = (id) => `${id},${spellings[id % 5][Number(isCase(id))]},2010-06-01`) =>
  table('patient,outcome,date', ids.map(line));

const tables = [{ path: 'e.csv', patient: 'id', date: 'day', codes: [{ system: 'X', columns: 'code' }] }];

/** With `other`, the vectors are trained on a second source. */
function run(
  rows,
  { source = { holdOut: { path: 'test.csv' } }, evaluators = {}, files = {}, other = undefined } = {},
) {
  const { at } = project({
    'e.csv': table('id,day,code', rows),
    'test.csv': table('patient', ids.filter(isHeldOut)),
    'outcomes.csv': outcomes(),
    'experiment.yaml': {
      sources: {
        s: { use: 'claims', tables, minPatients: 3, ...source },
        ...(other && { other: { use: 'claims', tables, minPatients: 3, ...other } }),
      },
      embeddings: { e: { source: other ? 'other' : 's', trainer: { use: 'affinity', dimensions: 4 } } },
      evaluators,
    },
    ...files,
  });
  return runExperiment(at('experiment.yaml'), { threads: 1 });
}

const predicting = (outcomes, more = {}) => ({
  use: 'prediction',
  source: 's',
  outcomes,
  sizes: [],
  ...more,
});

test('vectors have the same bytes as from a file without what is held out', async () => {
  const bytesOf = ({ embeddings: { e } }) => [e.keys, Buffer.from(e.vectors.data.buffer).toString('hex')];
  const kept = telling.filter((row) => !isHeldOut(parseInt(row)) && row.split(',')[1] < '2010-01-03');
  const split = await run(telling, { source: { holdOut: { path: 'test.csv' }, until: '2010-01-03' } });
  expect(bytesOf(split)).toEqual(bytesOf(await run(kept, { source: {} })));
});

test('with few labels the vectors beat one-hot codes, by a paired interval', async () => {
  const { scores } = await run(telling, {
    evaluators: { p: predicting({ path: 'outcomes.csv' }, { sizes: [20] }) },
  });
  const score = Object.fromEntries(scores.map((one) => [one.metric, one]));
  expect(score.auc).toMatchObject({ n: 100, covered: { labels: 300, cases: 34 } });
  expect(Object.keys(score.auc.baselines)).toEqual(['one-hot']);
  expect(score['auc@20'].value).toBeGreaterThan(0.97);
  expect(score['gain@20'].value).toBeCloseTo(score['auc@20'].value - score['auc@20'].baselines['one-hot']);
  expect(score['gain@20'].interval[0]).toBeGreaterThan(0);
  expect(score['auc-both@20'].value).toBeGreaterThan(0.97);
});

test("an outcome's own code on the index date does not reach the features, and a day earlier it does", async () => {
  const coded = { codes: 'X:ev*', within: '1 day', indexDate: '2010-06-01' };
  const late = { path: 'outcomes.csv', indexDate: '2010-06-02' };
  const evaluators = {
    table: predicting({ path: 'outcomes.csv' }),
    coded: predicting(coded, { followUp: 'none' }),
    leaking: predicting(late),
    gapped: predicting(late, { gap: '1 day' }),
  };
  const { scores } = await run(untelling, { evaluators });
  const both = Object.fromEntries(
    scores.filter(({ metric }) => metric === 'auc-both').map((one) => [one.evaluator, one]),
  );
  expect(both.leaking.value).toBe(1);
  for (const name of ['table', 'coded', 'gapped']) {
    expect(both[name].covered.cases).toBe(34);
    expect(Math.max(both[name].value, both[name].baselines['one-hot'])).toBeLessThan(0.65);
  }
});

test.each([
  ['holds nobody out', {}, 'It would be trained on 100 patients on whom it is scored'],
  ['holds others out', { holdOut: 0.5 }, /the source "other".*the same `holdOut`/],
])('vectors from a source of the same patients that %s are refused', async (_, other, error) => {
  const evaluators = { masked: { use: 'masked-concept', source: 's' } };
  await expect(run(telling, { evaluators, other })).rejects.toThrow(error);
});

test.each([
  ['holds out more', { holdOut: 0.2 }, { holdOut: 0.3 }],
  ['has other patients', { holdOut: 0.2 }, { tables: [{ ...tables[0], patient: ['id', 'day'] }] }],
])('a source that %s is no fault', async (_, source, other) => {
  const evaluators = { masked: { use: 'masked-concept', source: 's' } };
  const { scores, warnings } = await run([...telling, ...untelling], { evaluators, source, other });
  expect(scores).not.toEqual([]);
  expect(warnings.filter(({ stage }) => stage === 'evaluators.masked')).toEqual([]);
});

test.each([
  [outcomes((id) => `P${id},1,2010-06-01`), /0 of 400 patients with an outcome matched.*"P0"/],
  [outcomes((id) => `${id},1,2010-06-01`), /only one class: all 400 rows are cases/],
  [
    outcomes((id) => `${id < 40 || !isHeldOut(id) ? id : 'x'},${Number(id % 3 === 0 && id < 40)},2010-06-01`),
    /Too few held-out patients to score: 10/,
  ],
  [
    outcomes((id) => `${id},${Number(id % 4 === 1)},2010-06-01`),
    /held-out patients have too few of one class: 0 cases/,
  ],
  [outcomes((id) => `${id},dead,2010-06-01`), /the outcome "dead".*`positive`/],
  [`${outcomes()}3,0,2010-06-01\n`, /patient "3" both outcomes/],
])('outcomes that cannot be scored are refused (%#)', async (text, message) => {
  const evaluators = { p: predicting({ path: 'outcomes.csv' }) };
  await expect(run(telling, { evaluators, files: { 'outcomes.csv': text } })).rejects.toThrow(message);
});
