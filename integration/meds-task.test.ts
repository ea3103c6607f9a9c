import { join } from 'node:path';
import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { addParquet, folderOf } from '../packages/source-claims/src/claims.fixtures.js';

// Simulated: each odd patient is a case, and has one more lab test at 9 in the morning.
test("a prediction at noon has that morning's events, and one at 8 has not", async () => {
  const task = (time) =>
    `SELECT id AS subject_id, TIMESTAMP '2020-01-05 ${time}' AS prediction_time, id % 2 = 1 AS boolean_value FROM range(600) AS t(id)`;
  const folder = await addParquet(folderOf({}), {
    'data/0.parquet': `
      SELECT id AS subject_id, TIMESTAMP '2020-01-02 10:00' AS time, 'LAB//' || ((id // 2) * step % 23) AS code
      FROM range(600) AS t(id), range(1, 5) AS u(step)
      UNION ALL SELECT id, TIMESTAMP '2020-01-05 09:00', 'LAB//sign' FROM range(1, 600, 2) AS t(id)`,
    'noon.parquet': task('12:00'),
    'early.parquet': task('08:00'),
  });
  const at = (name) => ({
    use: 'prediction',
    source: 'stays',
    outcomes: { path: join(folder, `${name}.parquet`) },
  });
  const { scores } = await runExperiment(
    {
      sources: { stays: { use: 'claims', layout: 'meds', path: join(folder, 'data'), holdOut: 0.4 } },
      embeddings: { labs: { source: 'stays', trainer: { use: 'svd', dimensions: 8 } } },
      evaluators: { noon: at('noon'), early: at('early') },
    },
    { out: join(folder, 'run'), threads: 1 },
  );
  const aucOf = (name) =>
    scores.find(({ evaluator, metric }) => evaluator === name && metric === 'auc').baselines['one-hot'];
  // The test alone tells the cases. Without it, a case and a control have the same history.
  expect(aucOf('noon')).toBeGreaterThan(0.99);
  expect(aucOf('early')).toBeLessThan(0.6);
});
