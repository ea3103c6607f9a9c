import { expect, test } from 'vitest';
import { adviceOf, doubtsOf } from './advice.js';
import { codeBookNotes } from './code-book.js';
import { rankEmbeddings } from './contests.js';
import { resultsOf, score } from './results.fixtures.js';

const task = 'finding relatives';

test('an embedding that saw the code book is set against spelling, and the best of the rest is named', () => {
  const more = { task, baselines: { random: 0.01, spelling: 0.7 } };
  const results = resultsOf([score('plain', 0.3, more), score('informed', 0.6, more)], {
    seen: { informed: ['names', 'hierarchy'] },
  });
  expect(adviceOf(results)).toEqual([
    {
      topic: 'For finding relatives (e, m)',
      text:
        'A baseline does better, but if you need vectors, use informed. It scores 0.600, better than random (0.010) but worse than spelling (0.700). ' +
        "It saw the codes' names and hierarchy; from the records alone, the best is plain (0.300).",
    },
  ]);
  expect(codeBookNotes(results)).toEqual([
    expect.stringMatching(
      /^informed saw the codes' names and hierarchy.*informed \(0.600\) is worse than spelling \(0.700\)\.$/,
    ),
  ]);
  expect(codeBookNotes(resultsOf(results.scores))).toEqual([]);
});

test('nothing is advised on too few queries, or where random vectors do as well', () => {
  const chance = { task, interval: [0, 0.2], baselines: { random: 0.1 } };
  const results = resultsOf([
    score('a', 0.12, chance),
    score('b', 0.1, chance),
    score('a', 0.9, { task, evaluator: 'few', tooSmall: true }),
  ]);
  expect(adviceOf(results).map(({ text }) => text)).toEqual([
    'The best is a. It scores 0.120, level with random (0.100).',
  ]);
  expect(doubtsOf(results)).toEqual([
    'There are too few queries or candidates to judge by few.',
    'No embedding is better than random vectors on e.',
  ]);
});

test('an evaluator with many metrics counts once in which embeddings lead', () => {
  const types = ['t1', 't2', 't3'].flatMap((metric) => [
    score('a', 0.9, { metric }),
    score('b', 0.1, { metric }),
  ]);
  const others = ['f', 'g'].flatMap((evaluator) => [
    score('a', 0.1, { evaluator }),
    score('b', 0.9, { evaluator }),
  ]);
  expect(rankEmbeddings(resultsOf([...types, ...others]))).toEqual(['b', 'a']);
});

test('where lower is better, only a score above that of random vectors needs attention', () => {
  const audit = (subject, value) =>
    score(subject, value, {
      lowerIsBetter: true,
      interval: [value - 0.02, value + 0.02],
      baselines: { random: 0.5 },
    });
  expect(doubtsOf(resultsOf([audit('safe', 0.51), audit('leaky', 0.7)]))).toEqual([
    'On e, random vectors do better than leaky (0.700).',
  ]);
});

test('a loss to a baseline needs attention', () => {
  const results = resultsOf([score('only', 0.3, { task, baselines: { random: 0.01, counts: 0.4 } })]);
  expect(doubtsOf(results)).toEqual(['On e, only (0.300) loses to the best baseline, counts (0.400).']);
});

test('a subject that loses to a baseline is named, though the best one wins', () => {
  const baselines = { random: 0.1, counts: 0.5 };
  const scores = [score('a', 0.6, { baselines }), score('b', 0.4, { baselines })];
  expect(doubtsOf(resultsOf(scores))).toEqual([
    'On e, b (0.400) loses to the best baseline, counts (0.500).',
  ]);
});
