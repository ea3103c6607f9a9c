import { englishReader } from '@medvec/reader-english';
import { wordingsOf } from '@medvec/sdk/unstable';
import { describe, expect, test } from 'vitest';
import { examplesOf, termsOf } from '../../../normaliser/src/normaliser.fixtures.js';
import { preferCloserWords } from './closer-words.js';
import { lowerBound, placeBar } from './place-bar.js';
import { WordMatcher } from './word-match.js';

test("Wilson's bound, as worked out on paper", () => {
  expect(lowerBound(100, 100)).toBeCloseTo(100 / (100 + 1.645 ** 2), 6);
  expect(lowerBound(90, 100)).toBeCloseTo(0.8396, 4);
});

describe('the bar', () => {
  /** With these weights, the one piece of evidence is the log odds. */
  const place = (...groups) => placeBar(groups.flat(), [1, 0], 0.98);
  const rows = (n, odds, isRight, { kind = 'held out', ...support } = {}) =>
    Array(n).fill({ kind, isRight, supports: [{ evidence: [odds], isKnown: false, ...support }] });
  const heldBack = Array(500).fill({ kind: 'foreign', isRight: false });

  test('lies just above the rows that would spoil the precision', () => {
    const { known, novel } = place(rows(500, 5, true), rows(20, 3.01, false), heldBack);
    expect([known, novel]).toEqual([expect.closeTo(3.05), expect.closeTo(3.05)]);
  });

  test('is out of reach for a sample that is faultless but too small', () => {
    expect(place(rows(132, 5, true), heldBack).known).toBeNull();
    expect(place(rows(133, 5, true), heldBack).known).not.toBeNull();
  });

  test('rises for new phrases until those of unknown concepts are held back', () => {
    const bar = place(rows(500, 5, true), heldBack, rows(30, 4.01, false, { kind: 'foreign' }));
    expect(bar).toMatchObject({ known: 0, novel: expect.closeTo(4.05) });
    expect(place(rows(500, 5, true, { isKnown: true }))).toMatchObject({ known: 0, novel: null });
  });

  test('rises where validation rows fall short, however many others are right', () => {
    const validation = [
      rows(90, 5, true, { kind: 'validation' }),
      rows(10, 2.01, false, { kind: 'validation' }),
    ];
    expect(place(rows(5000, 5, true), ...validation, heldBack).known).toBeCloseTo(2.05);
  });

  test('trusts a name unless names are seen to be coded otherwise', () => {
    const name = { isKnown: true, isSoleName: true };
    expect(place(rows(5, 0, true, name)).trustsNames).toBe(true);
    expect(place(rows(40, 0, true, name), rows(10, 0, false, name)).trustsNames).toBe(false);
  });
});

describe('the words of a phrase', () => {
  const terminology = termsOf({
    a: 'Vomiting',
    b: 'Dysphagia',
    c: 'Hypercalcaemia',
    d: 'Severe vertigo',
    e: 'ALL',
  });
  const wordings = wordingsOf({ terminology, examples: examplesOf({ a: ['being sick'] }) });
  const matcher = new WordMatcher(wordings, englishReader().language);

  test.each([
    ['constant vomiting', 'a', 0],
    ['vommiting', 'a', 0],
    ['puking', 'a', 0],
    ['vomiting blood', 'a', 1],
    ['dysphasia', 'b', 1],
    ['hypocalcaemia', 'c', 1],
  ])('"%s" has, for concept %s, %i that it does not account for', (phrase, concept, count) => {
    expect(matcher.match(phrase, concept).unexplained).toHaveLength(count);
  });

  test('settle a close call, and no other', () => {
    const ranked = (first, second) =>
      preferCloserWords(
        'constant vomiting',
        [
          { concept: 'b', probability: first },
          { concept: 'a', probability: second },
        ],
        matcher,
      );
    expect(ranked(0.4, 0.2)).toEqual([
      { concept: 'a', probability: expect.closeTo(0.4) },
      { concept: 'b', probability: expect.closeTo(0.2) },
    ]);
    expect(ranked(0.8, 0.1).map(({ concept }) => concept)).toEqual(['b', 'a']);
  });

  test("a modifier in a concept's name cannot be left out, and an acronym is no word", () => {
    expect(matcher.match('vertigo', 'd').holdsWording).toBe(false);
    expect(['ALL', 'all'].map((phrase) => matcher.match(phrase, 'e').isName)).toEqual([true, false]);
  });
});
