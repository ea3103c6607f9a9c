import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@medvec/core';
import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { namcs } from '../bench/data-sets.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

test('on NAMCS, with default settings, edges sampled from the released counts beat chance', async () => {
  const { source, evaluators } = namcs(data);
  const out = project().at('counts');
  await shareCounts({ sources: { source } }, { out });
  const keys = readFileSync(join(out, 'concepts.tsv'), 'utf8').match(/^\w+:\S+/gm);
  const random = new Random('chance');
  const noise = keys.map((key) => [key, ...Array.from({ length: 30 }, () => random.float() - 0.5)].join(' '));
  const { scores } = await runExperiment({
    sources: { counts: { use: 'graph', path: out } },
    embeddings: {
      edges: { source: 'counts', trainer: { use: 'skipgram' } },
      chance: { file: project({ 'chance.txt': noise.join('\n') }).at('chance.txt') },
    },
    evaluators: { 'may-treat': evaluators['may-treat'] },
  });
  const [edges, chance] = ['edges', 'chance'].map((name) =>
    scores.find(({ subject, metric }) => subject === name && metric === 'neighbours'),
  );
  console.log(edges, chance);
  // Each score is a share of `n` drugs. The margin is three standard errors of a difference of two shares.
  const variance = ({ value, n }) => (value * (1 - value)) / n;
  expect(edges.value - chance.value).toBeGreaterThan(3 * Math.sqrt(variance(edges) + variance(chance)));
});
