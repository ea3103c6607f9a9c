import { wordsOf } from '@medvec/sdk/unstable';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { best, fit, scratch, termsOf } from '../normaliser.fixtures.js';
import { addSentence, emptyLanguageModel } from './language-model.js';
import { Lexicon } from './lexicon.js';

const plain = { mappings: new Map(), stopWords: false, stem: false };

function modelOf(...sentences) {
  const model = emptyLanguageModel(2);
  for (const sentence of sentences) addSentence(model, sentence.split(' '));
  return model;
}

test('the longest mapping wins, and its result is not mapped again', () => {
  const mappings = new Map([
    ['a', ['one']],
    ['a fib', ['af']],
    ['af', ['never']],
  ]);
  expect(new Lexicon({ ...plain, mappings }).normalise('A-fib, a lot')).toEqual(['af', 'one', 'lot']);
});

test('stop words go and stems are cut, but negations stay', () => {
  const lexicon = new Lexicon({ ...plain, stopWords: true, stem: true });
  expect(lexicon.normalise('My legs are not aching, no cramps')).toEqual([
    'leg',
    'not',
    'ach',
    'no',
    'cramp',
  ]);
});

test('spellings are chosen by their context, by the joint ranking of all the language models', () => {
  const vocabulary = ['heart', 'heat', 'attack', 'rash', 'pain'];
  const correct = (phrase, ...languageModels) =>
    new Lexicon({ ...plain, languageModels }, vocabulary).normalise(phrase).join(' ');
  const usual = modelOf('heart attack', 'heat rash');
  expect([correct('heatt attack', usual), correct('heatt rash', usual)]).toEqual([
    'heart attack',
    'heat rash',
  ]);
  expect(correct('heatt attack', usual, modelOf('heat attack'), modelOf('heat attack'))).toBe('heat attack');
  expect(correct('pian ras 10mg', usual)).toBe('pain ras 10mg');
});

test('case, quotes and Unicode forms make no difference', () => {
  expect(wordsOf('CAN’T sleep — Me\u0301nie\u0300re’s ﬂare')).toEqual(['cant', 'sleep', 'ménières', 'flare']);
  const composed = (text) => wordsOf(text.normalize('NFC'));
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'aÉñö 1-’ç') }), (text) => {
      expect(wordsOf(text.normalize('NFD'))).toEqual(composed(text));
    }),
    { seed: 1 },
  );
});

test("a user's mappings come before the built-in ones, and may not contradict each other", async () => {
  const path = scratch({
    'own.csv': 'from,to\nSOB,dyspnoea\nBP,bipolar\n',
    'twice.csv': 'from,to\nms,a\nMS,b\n',
  });
  const terminology = termsOf({ 1: 'Dyspnoea', 2: 'Bipolar', 3: 'Blood pressure' });
  const mapping = (file) => fit({ use: 'ngrams', lexical: { mappings: path(file) } }, { terminology });
  expect(await best(await mapping('own.csv'), 'sob', 'bp')).toEqual(['1', '2']);
  await expect(mapping('twice.csv')).rejects.toThrow('twice.csv:3: "ms" is already mapped to "a"');
});

test("a user's text decides between spellings, and the model then counts as holding phrases", async () => {
  const path = scratch({ 'heat.txt': 'heat\nheat\n', 'heart.txt': 'heart\nheart\n' });
  for (const word of ['heat', 'heart']) {
    const lexical = { spelling: true, languageModels: [{ path: path(`${word}.txt`) }] };
    const model = await fit(
      { use: 'ngrams', lexical },
      { terminology: termsOf({ heat: 'heat', heart: 'heart' }) },
    );
    expect([await best(model, 'heatt'), model.holdsPhrases]).toEqual([[word], true]);
  }
});
