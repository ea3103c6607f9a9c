import { writeFileSync } from 'node:fs';
import { tokens } from 'medvec/plugin';
import { checkPlugin } from 'medvec/testing';
import { expect, test } from 'vitest';
import { project } from '../experiments.fixtures.js';
import { sampleCorpus, sampleModel } from './samples.js';

const evaluator = (evaluate, more = {}) => ({
  kind: 'evaluator',
  name: 'mine',
  create: () => ({ evaluate }),
  ...more,
});
const trainer = (train) => ({ kind: 'trainer', name: 'mine', create: () => ({ train }) });
const normaliser = (fit, load) => ({ kind: 'normaliser', name: 'mine', create: () => ({ fit, load }) });
const score = (value) => [{ metric: 'm', value, n: 1 }];
const vector = (value) => ({ keys: ['T:a'], vectors: { data: [value], shape: [1, 1] } });

test('a plain plugin passes, as does one that waits and heeds the signal', async () => {
  await expect(checkPlugin(evaluator(() => score(1)))).resolves.toBeUndefined();
  const create = (_, container) => ({
    async train() {
      container.resolve(tokens.signal).throwIfAborted();
      return vector(container.resolve(tokens.random)('start').float());
    },
  });
  await expect(checkPlugin({ kind: 'trainer', name: 'mine', create })).resolves.toBeUndefined();
});

test.each([
  ['not a valid JSON Schema', evaluator(() => score(1), { options: { type: 'thing' } })],
  ['an option that it does not know', evaluator(() => score(1), { options: { type: 'object' } })],
  ['The same seed gave different results', trainer(() => vector(Math.random()))],
  ['changed its inputs', evaluator((embedding) => score(embedding.vectors.data.fill(1)[0]))],
  [
    'changed its inputs',
    trainer(async ([source]) => vector((await source.graph({ per: 'bin' })).counts.fill(1)[0])),
  ],
  ['NaN', trainer(() => vector(NaN))],
  ['NaN', evaluator(() => [{ ...score(1)[0], statistic: () => NaN }])],
  ['went on after the run was cancelled', evaluator(async () => score(1))],
  ['Saved and loaded', normaliser(sampleModel, () => ({ rank: (phrases) => phrases.map(() => []) }))],
])('a plugin fails with "%s"', async (fault, plugin) => {
  await expect(checkPlugin(plugin)).rejects.toThrow(fault);
});

test('a source that writes to its input fails', async () => {
  const source = {
    kind: 'source',
    name: 'mine',
    options: {
      type: 'object',
      properties: { path: { type: 'string', format: 'path' } },
      additionalProperties: false,
    },
    create: ({ path }) => ({ corpus: () => (writeFileSync(path, 'read'), sampleCorpus().corpus) }),
  };
  await expect(checkPlugin(source, { path: project({ input: '' }).at('input') })).rejects.toThrow(
    'changed its inputs',
  );
});
