import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { data } from './data.js';

async function scoreOf(table, trainer, evaluator) {
  const { scores } = await runExperiment({
    sources: { records: { use: 'claims', minPatients: 5, tables: [table] } },
    embeddings: { learnt: { source: 'records', trainer: { use: 'skipgram', ...trainer } } },
    evaluators: { measure: evaluator },
  });
  return scores.find(({ subject }) => subject === 'learnt');
}

test('on NAMCS, 50 million sampled edges put a treated disease near 36% of drugs', async () => {
  const codes = [
    { system: 'ICD9CM', columns: 'DIAG?' },
    { system: 'Multum', columns: 'DRUGID?' },
  ];
  const score = await scoreOf(
    { path: data('events/namcs-2006-2010/namcs20*.csv.gz'), patient: 'VISIT_ID', codes },
    { samples: 5e7, negatives: 5, dimensions: 100 },
    { use: 'pair-relatedness', pairs: data('ontologies/namcs/may-treat.tsv') },
  );
  expect(score.metric).toBe('neighbours');
  expect(score.value).toBeGreaterThanOrEqual(0.36);
});
