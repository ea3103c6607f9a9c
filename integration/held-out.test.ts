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
  const { source, outcomes } = await heldOutDischarges(
    data('events', 'nhds-2010', 'nhds2010.csv.gz'),
    folder,
  );
  const { scores } = await runExperiment({
    sources: { s: source },
    embeddings: {
      default: { source: 's' },
      all: { source: 's', trainer: { use: 'affinity', minPairPatients: 1 } },
    },
    evaluators: {
      masked: { use: 'masked-concept', source: 's', embeddings: ['all'] },
      audit: { use: 'membership', source: 's' },
      death: { use: 'prediction', source: 's', outcomes, sizes: [1000], embeddings: ['default'] },
    },
  });
  const score = Object.fromEntries(
    scores.map((one) => [`${one.evaluator} ${one.subject} ${one.metric}`, one]),
  );
  // From numpy and scikit-learn.
  expect(Math.abs(score['masked all top-10'].value - 0.253)).toBeLessThan(0.01);
  expect(Math.abs(score['masked all top-10'].baselines.popularity - 0.16)).toBeLessThan(0.01);
  expect(Math.abs(score['death default auc'].baselines['one-hot'] - 0.954)).toBeLessThan(0.005);

  expect(score['death default gain'].value).toBeGreaterThan(0);
  expect(score['death default gain@1000'].value).toBeGreaterThan(0.04);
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
