import { rmSync } from 'node:fs';
import { createEmbedding, rootContainer, tokens } from '@medvec/core';
import { describe, expect, test } from 'vitest';
import { best, examplesOf, fit, scratch, start, termsOf, vectorsText } from '../../normaliser.fixtures.js';

const vectors = vectorsText(['head skull', 'stomach belly', 'pain ache', 'no without', 'appetite', 'then']);
const examples = examplesOf({
  headache: ['head pain', 'pain head', 'head'],
  bellyache: ['stomach pain', 'pain stomach', 'stomach'],
  anorexia: ['no appetite', 'no appetite'],
  hunger: ['appetite', 'appetite'],
});
const data = { examples, validation: examples };

describe.each(['logistic', 'bigru'])('%s', (use) => {
  test('answers for words that only the vectors know, misspelled or not, and keeps negations', async () => {
    const path = scratch({ 'words.txt': vectors });
    const model = await fit({ use, vectors: path('words.txt'), lexical: { stopWords: true } }, data);
    expect(
      await best(model, 'skull ache', 'my BELLY ache', 'stomache', 'without appetite', 'the appetite', 'zzz'),
    ).toEqual(['headache', 'bellyache', 'bellyache', 'anorexia', 'hunger', undefined]);
  });

  test('gives the same answers once saved and without its vectors, in any batch', async () => {
    const [path, saved] = [scratch({ 'words.txt': vectors }), scratch()];
    const { product } = await start({ use, vectors: path('words.txt') });
    const model = await product.fit({ ...data, terminology: [] });
    await model.save(saved());
    rmSync(path('words.txt'));
    const phrases = [
      'skull',
      'belly ache then no appetite',
      'zzz',
      'head ache',
      'a '.repeat(400) + 'head '.repeat(40),
    ];
    const loaded = await product.load(saved());
    const alone = await Promise.all(phrases.map((phrase) => loaded.rank([phrase], 3)));
    expect(alone.flat()).toEqual(await model.rank(phrases, 3));
  });
});

test('bigru tells phrases apart by the order of their words', async () => {
  const path = scratch({ 'words.txt': vectors });
  const examples = examplesOf({ down: ['head then stomach'], up: ['stomach then head'] });
  const model = await fit({ use: 'bigru', vectors: path('words.txt') }, { examples });
  expect(await best(model, 'skull then belly', 'belly then skull')).toEqual(['down', 'up']);
});

test('several sets of vectors, from a file and an embedding, each add their words', async () => {
  const path = scratch({ 'words.txt': vectorsText(['head skull', 'stomach']) });
  const embedding = createEmbedding(['head', 'stomach', 'gut'], Float32Array.of(1, 0, 0, 1, 0, 1), 2);
  const container = rootContainer.createChildContainer();
  container.register(tokens.embeddings, { useValue: async () => embedding });
  const examples = examplesOf({ headache: ['head'], bellyache: ['stomach'] });
  const choice = { use: 'logistic', vectors: path('words.txt'), embedding: 'forum' };
  const model = await fit(choice, { examples }, { container });
  expect(await best(model, 'skull', 'gut')).toEqual(['headache', 'bellyache']);
  expect([...embedding.vectors.data]).toEqual([1, 0, 0, 1, 0, 1]);
});

test("keeps the examples' words from anywhere in the file, and prefers the lower-case key", async () => {
  const path = scratch({ 'words.txt': vectorsText(['skull head', 'Stomach belly', 'gut stomach', 'Head']) });
  const examples = examplesOf({ headache: ['head'], bellyache: ['stomach'] });
  const keeping = (commonWords) =>
    fit({ use: 'logistic', vectors: path('words.txt'), commonWords }, { examples });
  expect(await best(await keeping(1), 'skull', 'stomach', 'gut')).toEqual([
    'headache',
    'bellyache',
    undefined,
  ]);
  expect(await best(await keeping(9), 'gut', 'skull')).toEqual(['bellyache', 'headache']);
});

test('says what is missing', async () => {
  const path = scratch({ 'words.txt': vectors, 'codes.txt': vectorsText(['ICD9CM:250.00']) });
  await expect(start({ use: 'bigru' })).rejects.toThrow('Give `vectors` or `embedding`');
  await expect(fit({ use: 'logistic', vectors: path('codes.txt') }, data)).rejects.toThrow(
    /0 of 5 words.*ICD9CM:250.00/,
  );
  const terminology = termsOf({ a: 'head' });
  await expect(fit({ use: 'logistic', vectors: path('words.txt') }, { terminology })).rejects.toThrow(
    'Give `train`',
  );
});
