import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { claimsSource, plantedClaims, project } from './experiments.fixtures.js';

function run(decoys = {}) {
  const { at } = project({ ...plantedClaims(), 'given.txt': '2 2\nTest:c00 1 0\nTest:c01 0 1\n' });
  const visits = { ...claimsSource, tables: [{ ...claimsSource.tables[0], path: at('claims.csv') }] };
  const embeddings = {
    default: { source: 'visits' },
    // With so few dimensions, everything is near to something.
    cramped: { source: 'visits', trainer: { use: 'svd', dimensions: 2, minPairPatients: 1 } },
    given: { file: at('given.txt') },
  };
  const evaluators = { decoys: { use: 'decoys', ...decoys } };
  return runExperiment({ sources: { visits }, embeddings, evaluators }, { threads: 1 });
}

test('decoys tell vectors that invent neighbours from those that do not, and are in no embedding', async () => {
  const { scores, embeddings } = await run();
  const near = scores.filter(({ metric }) => metric === 'near').map(({ subject, value }) => [subject, value]);
  expect(Object.fromEntries(near)).toEqual({ default: 0, cramped: 1 });
  expect(embeddings.default.keys).toHaveLength(100);
});

test('an embedding that cannot be trained again is refused where it is named', async () => {
  await expect(run({ embeddings: ['default', 'given'] })).rejects.toThrow(
    /"given" was not trained from bags/,
  );
});
