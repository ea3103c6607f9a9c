import { readFileSync } from 'node:fs';
import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { best, examplesOf, fit, scratch, start, termsOf } from '../../normaliser.fixtures.js';

const ngrams = { use: 'ngrams' };
const terminology = termsOf({
  1: 'Gastritis',
  2: 'Anorexia',
  3: 'Increased appetite',
  4: 'Tinnitus',
  5: 'Hypertension',
});
const examples = examplesOf({
  1: ['kills my stomach', 'stomach is on fire', 'upset stomach'],
  2: ['no appetite', "can't eat", 'never hungry'],
  3: ['appetite', 'always hungry', 'eating everything'],
});

test('finds concepts by their examples, and by their names where they have none', async () => {
  const model = await fit(ngrams, { examples, terminology });
  expect(await best(model, 'killing my stomache', 'tinitus', 'HTN', 'cannot eat')).toEqual([
    '1',
    '4',
    '5',
    '2',
  ]);
  expect(model).toMatchObject({ calibrated: true, holdsPhrases: true });
});

test('a terminology alone is enough, and is marked as uncalibrated', async () => {
  const model = await fit(ngrams, { terminology: [...terminology, { concept: '4', name: 'Ringing ears' }] });
  expect((await model.rank(['ears ring'], 1))[0]).toMatchObject([{ concept: '4', name: 'Tinnitus' }]);
  expect(model).toMatchObject({ calibrated: false, holdsPhrases: false });
});

test('removing stop words keeps a negation', async () => {
  const model = await fit({ ...ngrams, lexical: { stopWords: true } }, { examples });
  expect(await best(model, 'I have no appetite', 'I have an appetite')).toEqual(['2', '3']);
});

test('gives no answer to an empty phrase, emoji or a megabyte, or nonsense', async () => {
  const model = await fit(ngrams, { examples, terminology });
  const answers = await model.rank(
    ['', ' ?! ', '🤢🤮 1️⃣', 'stomach '.repeat(1 << 17), 'the quick brown fox'],
    5,
  );
  expect(answers).toEqual([[], [], [], [], []]);
});

test('tells names apart by their signs and numerals, and reads accents and Greek letters', async () => {
  const phrases = {
    'ER+': 'ER positive',
    'ER-': 'ER negative',
    'cd4 < 200': 'CD4 <200',
    'CD4 count >200': 'CD4 >200',
    'diabetes type II': 'Diabetes type 2',
    'type I diabetic': 'Diabetes type 1',
    'γ heavy chain disease': 'Gamma heavy chain disease',
    'α heavy chain': 'Alpha heavy chain disease',
    'sjogren syndrome': 'Sjögren syndrome',
  };
  const names = Object.values(phrases);
  const model = await fit(ngrams, { terminology: names.map((name) => ({ concept: name, name })) });
  expect(await best(model, ...Object.keys(phrases))).toEqual(names);
});

test('an exact name comes first, unless an example says otherwise', async () => {
  const terminology = termsOf({ 1: 'Aching', 2: 'Aches', 3: 'Cold', 4: 'Chill' });
  const examples = examplesOf({ 1: Array(30).fill('ache'), 4: Array(5).fill('cold') });
  expect(await best(await fit(ngrams, { examples, terminology }), 'aches', 'cold')).toEqual(['2', '4']);
});

test('saves the same bytes whatever the order of the rows', async () => {
  const [first, second] = [scratch(), scratch()];
  await (await fit(ngrams, { examples, terminology })).save(first());
  await (
    await fit(ngrams, { examples: examples.toReversed(), terminology: terminology.toReversed() })
  ).save(second());
  for (const file of ['model.bin', 'model.json'])
    expect(readFileSync(first(file))).toEqual(readFileSync(second(file)));
});

test.each([0.6, 0.95])(
  'is about as sure as it is right, where %d of labels follow the phrase',
  async (share) => {
    const random = new Random(share);
    const words = ['headache', 'nausea', 'dizzy', 'itching'];
    const draw = (_, row) => ({
      phrase: words[row % 4],
      concept: words[(row + (random.float() < share ? 0 : 1 + random.below(3))) % 4],
    });
    const model = await fit(ngrams, { examples: Array.from({ length: 2000 }, draw) });
    const probabilities = (await model.rank(words, 1)).map(([{ probability }]) => probability);
    expect(probabilities.reduce((sum, value) => sum + value) / 4).toBeCloseTo(share, 1);
  },
);

test('calls that overlap get their own answers', async () => {
  const model = await fit(ngrams, { examples, terminology });
  const phrases = ['upset stomach', 'tinnitus', 'never hungry'];
  expect((await Promise.all(phrases.map((phrase) => best(model, phrase)))).flat()).toEqual(['1', '4', '2']);
});

test('stops in the middle of a fit', async () => {
  const controller = new AbortController();
  const onProgress = ({ type }) => type === 'progress' && controller.abort(new Error('Enough.'));
  await expect(fit(ngrams, { examples }, { signal: controller.signal, onProgress })).rejects.toThrow(
    'Enough.',
  );
});

test('matches everyday words to clinical names, unless told not to', async () => {
  const terminology = termsOf({
    1: 'Hepatomegaly',
    2: 'Nephrolithiasis',
    3: 'Hypoglycaemia',
    4: 'Hyperglycaemia',
  });
  const phrases = ['my liver is enlarged', 'kidney stones', 'low blood sugar', 'high blood sugar'];
  expect(await best(await fit(ngrams, { terminology }), ...phrases)).toEqual(['1', '2', '3', '4']);
  expect(await best(await fit({ ...ngrams, synonyms: false }, { terminology }), phrases[1])).toEqual([
    undefined,
  ]);
});

test('counts the rows that it cannot learn from', async () => {
  const { product, log } = await start(ngrams);
  await product.fit({ examples: [...examples, { phrase: '🤢', concept: '1' }], validation: [], terminology });
  expect(log.warn).toEqual([expect.stringContaining('Left out 1 example with no letter')]);
});
