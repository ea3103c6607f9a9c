import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { initExperiment, runExperiment } from 'medvec';
import { afterAll, expect, test } from 'vitest';
import { heldOutDischarges } from '../bench/held-out-discharges.js';
import { data } from './data.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-held-out-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('NHDS, with every fifth discharge held out, gives the reference values', async () => {
  const { source, outcomes, covariates } = await heldOutDischarges(
    data('events', 'nhds-2010', 'nhds2010.csv.gz'),
    folder,
  );
  const groups = ['$dxref 2015.csv', 'ccs_multi_pr_tool_2014.csv'].map((file) =>
    data('ontologies', 'ccs-icd9', file),
  );
  const { scores } = await runExperiment({
    sources: { s: source },
    embeddings: {
      default: { source: 's' },
      all: { source: 's', trainer: { use: 'affinity', minPairPatients: 1 } },
    },
    evaluators: {
      masked: { use: 'masked-concept', source: 's', embeddings: ['default'] },
      audit: { use: 'membership', source: 's' },
      codes: { use: 'prediction', source: 's', outcomes, sizes: [1000], embeddings: ['default'] },
      death: {
        use: 'prediction',
        source: 's',
        outcomes,
        covariates,
        groups,
        sizes: [1000],
        embeddings: ['default'],
      },
    },
  });
  const score = Object.fromEntries(
    scores.map((one) => [`${one.evaluator} ${one.subject} ${one.metric}`, one]),
  );
  // From numpy and scikit-learn, on the same rows. Exact EASE, which `counts` approximates, gets 0.49.
  const masked = score['masked default top-10'];
  expect(Math.abs(masked.baselines.popularity - 0.16)).toBeLessThan(0.01);
  expect(Math.abs(masked.baselines.counts - 0.49)).toBeLessThan(0.035);
  const death = score['death default auc'];
  expect(death.covered).toMatchObject({ cases: 533, controls: 28_994 });
  for (const [name, auc] of Object.entries({ 'one-hot': 0.9626, groups: 0.9547, covariates: 0.7494 }))
    expect(Math.abs(death.baselines[name] - auc)).toBeLessThan(0.005);

  expect(masked.leads.popularity.interval[0]).toBeGreaterThan(0.1);
  expect(score['codes default gain@1000'].value).toBeGreaterThan(0.04);
  // Over baselines that have age and sex.
  expect(score['death default gain@1000'].value).toBeGreaterThan(0.03);
  expect(score['death default gain'].value).toBeGreaterThan(0);
  expect(score['audit default auc'].value).toBeLessThan(0.6);
  expect(score['audit all auc'].interval[0]).toBeGreaterThan(score['audit default auc'].interval[1]);
});

test.each([
  ['mimic-iv-demo', true],
  ['meds-mimic-iv-demo', true],
  ['omop-synthea27nj', false],
])('a first run on %s finishes, with a score if enough are held out', async (name, isScored) => {
  const out = join(folder, `${name}.yaml`);
  await initExperiment(data('events', name), { out });
  const { scores, warnings } = await runExperiment(out, { out: join(folder, name) });
  expect(scores.some(({ metric }) => metric === 'top-10')).toBe(isScored);
  expect(warnings.some(({ message }) => message.includes('Too few held-out patients'))).toBe(!isScored);
});
