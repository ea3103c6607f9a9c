import { expect, test } from 'vitest';
import { evaluatorOf, patientOf, range, sourceOf, valuesOf } from '../patients.fixtures.js';
import { prediction } from './prediction.js';

// Those born before 1925 have the outcome. Of the others, those born from 1960 on leave before the window ends.
const birthYearOf = (id) => 1900 + (id % 69);
const ids = range(276);
const patients = ids.map((id) =>
  patientOf(id, id % 2 === 0, ['X:a'], [birthYearOf(id) < 1925 ? 'X:ill' : 'X:a']),
);
const source = sourceOf(
  patients,
  { 'X:a': 1, 'X:ill': 1 },
  {
    async *people() {
      for (const id of ids) {
        const enrolment = [{ first: 0, last: birthYearOf(id) < 1960 ? 500 : 40 }];
        yield { patient: String(id), birthYear: birthYearOf(id), sex: 'female', enrolment };
      }
    },
  },
);

async function baselinesWith(options) {
  const outcomes = { codes: 'X:ill', within: '1 year', indexDate: '1970-01-10' };
  return (await evaluatorOf(prediction, source, { outcomes, sizes: [], ...options })).baselines();
}

test("a source's ages and enrolment are used unasked", async () => {
  const baselines = await baselinesWith({});
  expect(valuesOf(baselines.covariates).auc).toBe(1);
  expect(valuesOf(baselines['one-hot']).auc).toBe(1);
  expect(baselines.covariates[0].covered).toMatchObject({ cases: 2 * 25, controls: 2 * 35 });
});

test('each can be turned off', async () => {
  const baselines = await baselinesWith({ covariates: 'none', followUp: 'events' });
  expect(baselines.covariates).toBeUndefined();
  expect(baselines['one-hot'][0]).toMatchObject({ value: 0.5, covered: { controls: 2 * 44 } });
});
