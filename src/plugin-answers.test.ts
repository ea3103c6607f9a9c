import { runExperiment } from 'medvec';
import { checkPlugin } from 'medvec/testing';
import { expect, test } from 'vitest';
import cohesion from '../examples/source-evaluator/cohesion.mjs';
import { project } from './experiments.fixtures.js';

const vocabulary = { keys: ['T:a', 'T:b', 'T:c'], counts: [2, 2, 1] };
const graph = { vocabulary, rowStarts: [0, 2, 3, 4], columns: [1, 2, 0, 0], counts: [5, 1, 5, 1] };
const block = { offsets: [0, 2, 5], concepts: [0, 1, 0, 1, 2], patients: [0, 1] };
const corpus = (changes = {}, own = {}) => ({
  ...{ vocabulary, ordered: false, patients: 2, bags: 2, blocks: 1, ...own },
  readBlock: () => ({ ...block, ...changes }),
});

const sourceOf = (method, answer) => ({
  kind: 'source',
  name: 'mine',
  create: () => ({ [method]: () => answer }),
});
const train = (source) =>
  runExperiment(
    {
      sources: { s: { use: 'mine' } },
      embeddings: { e: { source: 's', trainer: { use: 'svd', dimensions: 2 } } },
    },
    { plugins: [source], threads: 1 },
  );

test('a sound graph and a sound corpus train, and pass the kit', async () => {
  for (const source of [sourceOf('graph', graph), sourceOf('corpus', corpus())]) {
    expect((await train(source)).embeddings.e.keys).toEqual(vocabulary.keys);
    await checkPlugin(source);
  }
});

test.each([
  ['graph', 'is not symmetric', { ...graph, counts: [5, 1, 4, 1] }],
  ['graph', 'is not symmetric', { ...graph, rowStarts: [0, 2, 2, 2], columns: [1, 2], counts: [5, 1] }],
  ['graph', 'is not symmetric', { ...graph, rowStarts: [0, 0, 1, 2], columns: [0, 0], counts: [5, 1] }],
  ['graph', 'has a column out of range', { ...graph, columns: [1, 3, 0, 0] }],
  ['graph', 'has a column out of range', { ...graph, columns: [1, 2, -1, 0] }],
  ['graph', 'has an entry on the diagonal', { ...graph, columns: [1, 2, 1, 0] }],
  ['graph', 'has columns that do not ascend', { ...graph, columns: [2, 1, 0, 0] }],
  ['graph', 'has "rowStarts" that do not rise', { ...graph, rowStarts: [0, 2, 3] }],
  ['graph', 'has -5 among its "counts"', { ...graph, counts: [-5, 1, -5, 1] }],
  ['graph', 'has NaN among its "counts"', { ...graph, counts: [NaN, 1, NaN, 1] }],
  [
    'graph',
    'has the same key twice',
    { ...graph, vocabulary: { ...vocabulary, keys: ['T:a', 'T:a', 'T:c'] } },
  ],
  ['corpus', 'has 3 keys and 1 counts', corpus({}, { vocabulary: { ...vocabulary, counts: [1] } })],
  ['corpus', 'has a concept out of range', corpus({ concepts: [0, 1, 0, 1, 3] })],
  ['corpus', 'has a concept twice in one bag', corpus({ concepts: [0, 1, 0, 1, 1] })],
  ['corpus', 'has "offsets" that do not rise', corpus({ offsets: [0, 2, 4] })],
  ['corpus', 'has a patient out of range', corpus({ patients: [0, 2] })],
  ['corpus', 'has a patient whose bags are not together', corpus({}, { blocks: 2, bags: 4 })],
  ['corpus', 'has 2 bags, but says 3', corpus({}, { bags: 3 })],
])('a %s that %s is refused, by a run and by the kit', async (method, rule, answer) => {
  const source = sourceOf(method, answer);
  await expect(train(source)).rejects.toThrow(`The source "mine" failed: Its ${method} ${rule}`);
  await expect(checkPlugin(source)).rejects.toThrow(rule);
});

test('the example evaluator reads a corpus, and passes the kit', async () => {
  const { at } = project({ 'vectors.txt': '3 2\nT:a 1 0\nT:b 1 0\nT:c 0 1\n' });
  const { scores } = await runExperiment(
    {
      sources: { s: { use: 'mine' } },
      embeddings: { e: { file: at('vectors.txt') } },
      evaluators: { cohesion: { use: 'cohesion', source: 's' } },
    },
    { plugins: [sourceOf('corpus', corpus()), cohesion] },
  );
  // The first patient has a and b. The second has those, and b with c at right angles.
  expect(scores).toMatchObject([{ value: (1 + 1 / 2) / 2, n: 2 }]);
  await checkPlugin(cohesion, { source: 'any' });
});
