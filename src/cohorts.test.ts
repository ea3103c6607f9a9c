import { Random } from '@medvec/core';
import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';

// Simulated patients, of whom the even ones are held out.
const ids = Array.from({ length: 600 }, (_, id) => id);
const table = (header, rows) => [header, ...rows, ''].join('\n');
const draws = (purpose) => {
  const random = new Random(purpose);
  return ids.map(() => random.float());
};
const [chance, other] = ['chance', 'other'].map(draws);
const isCase = (id) => chance[id] < 0.3;

const noise = (id) => {
  const random = new Random(id);
  return [1, 2, 3].map(() => `X:n${random.below(20)}`);
};
const before = (...codes) => codes.map((code) => ['2009-06-01', code]);
const after = (...codes) => codes.map((code) => ['2010-06-01', code]);
const usual = (id) => [...before(...noise(id)), ...after(isCase(id) ? 'ICD9CM:428.0' : 'X:visit')];
const coded = { codes: 'ICD9CM:428*', within: '1 year', indexDate: '2010-01-01' };

async function predict(eventsOf, options, files = {}) {
  const rows = ids.flatMap((id) => eventsOf(id).map(([day, key]) => `${id},${day},${key.replace(':', ',')}`));
  const codes = [{ system: { column: 'system' }, columns: 'code' }];
  const tables = [{ path: 'e.csv', patient: 'id', date: 'day', codes }];
  const { at } = project({
    'e.csv': table('id,day,system,code', [...rows, 'last,2011-01-01,X,visit']),
    'test.csv': table(
      'patient',
      ids.filter((id) => id % 2 === 0),
    ),
    'experiment.yaml': {
      sources: { s: { use: 'claims', tables, minPatients: 3, holdOut: { path: 'test.csv' } } },
      embeddings: { e: { source: 's', trainer: { use: 'svd', dimensions: 4 } } },
      evaluators: { p: { use: 'prediction', source: 's', outcomes: coded, sizes: [], ...options } },
    },
    ...files,
  });
  const { scores, warnings } = await runExperiment(at('experiment.yaml'), { threads: 1 });
  return {
    ...Object.fromEntries(scores.map((score) => [score.metric, score])),
    warnings: warnings.map(({ message }) => message).join('\n'),
  };
}

const heldOut = (holds) => ids.filter((id) => id % 2 === 0 && holds(id)).length;
const stated = (header, day = '2010-01-01') => ({
  'o.csv': table(
    header,
    ids.map((id) => `${id},${Number(isCase(id))},${day}`),
  ),
});

test('a column `Index Date` keeps the outcome from the features', async () => {
  const { 'auc-both': both } = await predict(
    usual,
    { outcomes: { path: 'o.csv' } },
    stated('Patient,Outcome,Index Date'),
  );
  expect(both.baselines['one-hot']).toBeLessThan(0.6);
});

test('a date column of an unknown name is an error that names it, and doing without takes an option', async () => {
  const files = stated('patient,outcome,cohort_entry');
  await expect(predict(usual, { outcomes: { path: 'o.csv' } }, files)).rejects.toThrow(
    /"cohort_entry".*`date: none`/,
  );
  const { auc, warnings } = await predict(usual, { outcomes: { path: 'o.csv', date: 'none' } }, files);
  expect(auc.baselines['one-hot']).toBe(1);
  expect(warnings).toContain('ICD9CM:428.0 alone gives an AUC over 0.98');
});

test('those who left are no controls, so a code that tells who leaves predicts nothing', async () => {
  const leaves = (id) => other[id] < 0.5;
  const events = (id) => (leaves(id) ? before(...noise(id), 'X:moving') : usual(id));
  const { auc, 'gain-both': gain } = await predict(events, {});
  expect(auc.baselines['one-hot']).toBeLessThan(0.6);
  expect(gain.interval[0]).toBeLessThanOrEqual(0);
  expect(auc.covered).toMatchObject({
    cases: heldOut((id) => !leaves(id) && isCase(id)),
    controls: heldOut((id) => !leaves(id) && !isCase(id)),
  });
  expect(auc.attrition.map(({ rows }) => rows)).toEqual([601, 600, ids.filter((id) => !leaves(id)).length]);
  expect((await predict(events, { followUp: 'none' })).auc.baselines['one-hot']).toBeGreaterThan(0.7);
});

test('a table of ends decides who was followed, and a case stays whenever it ends', async () => {
  const stays = (id) => other[id] < 0.5;
  const ends = table(
    'patient,end',
    ids.map((id) => `${id},${stays(id) ? '2010-12-31' : '2010-12-30'}`),
  );
  const { auc } = await predict(usual, { followUp: { path: 'ends.csv' } }, { 'ends.csv': ends });
  expect(auc.covered).toMatchObject({
    cases: heldOut(isCase),
    controls: heldOut((id) => stays(id) && !isCase(id)),
  });
});

test.each([[['ICD9CM:428']], ['428'], ['ICD9CM:427-428']])('%j takes in 428.0 and 428.9', async (codes) => {
  const events = (id) => [
    ...before(...noise(id)),
    ...after(isCase(id) ? `ICD9CM:428.${id % 4 ? 0 : 9}` : 'ICD9CM:429.0'),
  ];
  expect((await predict(events, { outcomes: { ...coded, codes } })).auc.covered.cases).toBe(heldOut(isCase));
});

test('that over a third of the rows have no earlier event is said with the score', async () => {
  const events = (id) => (id % 5 < 2 ? after('X:visit') : usual(id));
  const { auc, warnings } = await predict(
    events,
    { outcomes: { path: 'o.csv' } },
    stated('patient,outcome,date'),
  );
  expect(auc.covered['rows with no earlier event']).toBe(120);
  expect(warnings).toContain('no event before their index date: 240 of 600');
});

test('where only age matters, even in a U, codes that tell age bring no gain', async () => {
  const ageOf = (id) => Math.floor(90 * other[id]);
  const falls = (id) => chance[id] < 0.05 + 0.9 * ((ageOf(id) - 45) / 45) ** 2;
  const events = (id) => [
    ...before(...noise(id), `X:age${Math.floor(ageOf(id) / 30)}`),
    ...after(falls(id) ? 'ICD9CM:428.0' : 'X:visit'),
  ];
  const people = table(
    'patient,Age,Sex',
    ids.map((id) => `${id},${id % 97 ? ageOf(id) : 'NA'},${['F', 'm', ''][id % 3]}`),
  );
  const covariates = { path: 'people.csv', columns: ['age', 'sex'] };
  const { auc, gain, 'gain-both': both } = await predict(events, { covariates }, { 'people.csv': people });
  expect(Math.min(auc.value, auc.baselines.covariates, auc.baselines['one-hot'])).toBeGreaterThan(0.75);
  expect(gain.value).toBeCloseTo(auc.value - Math.max(...Object.values(auc.baselines)), 9);
  expect(Math.max(gain.interval[0], both.interval[0])).toBeLessThanOrEqual(0);
});

test('the gain is over a grouper where that is the best baseline', async () => {
  // No two patients share the code that tells, but its group is one of two.
  const events = (id) => [...usual(id), ...before(`X:own${id}`)];
  const groups = table(
    'concept,group',
    ids.map((id) => `X:own${id},${isCase(id) === other[id] < 0.9 ? 'ill' : 'well'}`),
  );
  const { auc, gain, auprc } = await predict(events, { groups: 'groups.csv' }, { 'groups.csv': groups });
  expect(auc.baselines.groups).toBeGreaterThan(0.85);
  expect(gain.value).toBeCloseTo(auc.value - auc.baselines.groups, 9);
  expect(gain.interval[1]).toBeLessThan(0);
  expect(auprc.baselines.groups).toBeGreaterThan(auprc.value + 0.3);
});

test('a covariate that gives the outcome away is named, and a code that few patients have is not', async () => {
  const people = table(
    'patient,status',
    ids.map((id) => `${id},${isCase(id) ? 'Hospice' : `home${id % 3}`}`),
  );
  const told = await predict(
    usual,
    { covariates: { path: 'people.csv', columns: 'status' } },
    { 'people.csv': people },
  );
  expect(told.warnings).toContain('the covariate "status" alone');
  expect(told.warnings).not.toMatch(/hospice/i);

  const events = (id) => [
    ...before(...noise(id), ...(id < 10 ? ['X:rare'] : [])),
    ...after(id < 10 ? 'ICD9CM:428.0' : 'X:visit'),
  ];
  const { warnings } = await predict(events, {});
  expect(warnings).toContain('a code (too rare to be named) alone');
  expect(warnings).not.toContain('X:rare');
});

test.each([
  [['1,40', '1,41'], /patient "1" two values of "age".*`date`/],
  [['P1,40'], /none of the cohort's patients.*"P1"/],
])('covariates that cannot be told are refused (%#)', async (rows, error) => {
  const options = { covariates: { path: 'people.csv', columns: 'age' } };
  await expect(predict(usual, options, { 'people.csv': table('patient,age', rows) })).rejects.toThrow(error);
});

test('a dated covariate is the last one up to the index date', async () => {
  const rows = ids.flatMap((id) => [
    `${id},2008-01-01,${Number(isCase(id))}`,
    `${id},2009-01-01,${other[id]}`,
    `${id},2010-01-02,${Number(isCase(id))}`,
  ]);
  const covariates = { path: 'labs.csv', columns: 'value', date: 'day' };
  const { auc } = await predict(usual, { covariates }, { 'labs.csv': table('patient,day,value', rows) });
  expect(auc.baselines.covariates).toBeLessThan(0.6);
});
