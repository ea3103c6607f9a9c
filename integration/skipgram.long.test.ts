import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { namcs } from '../bench/data-sets.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

test('on NAMCS, with default settings, edges sampled from the released counts beat chance', async () => {
  const { source, evaluators } = namcs(data);
  const out = project().at('counts');
  await shareCounts({ sources: { source } }, { out });
  const { scores } = await runExperiment({
    sources: { counts: { use: 'graph', path: out } },
    embeddings: { edges: { source: 'counts', trainer: { use: 'skipgram' } } },
    evaluators: { 'may-treat': evaluators['may-treat'] },
  });
  const { value, n, baselines } = scores.find(({ metric }) => metric === 'neighbours');
  // The score is a share of `n` drugs.
  const standardError = Math.sqrt((value * (1 - value)) / n);
  expect(value).toBeGreaterThan(baselines.random + 3 * standardError);
});
