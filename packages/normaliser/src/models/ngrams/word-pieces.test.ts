import { expect, test } from 'vitest';
import { characterRuns, PieceTable, WordPieces } from './word-pieces.js';

const links = (texts, classes, counts) => ({
  texts: Uint32Array.from(texts),
  classes: Uint32Array.from(classes),
  counts: Uint32Array.from(counts),
});

// Words of three letters are one piece each. "bad" is in two of the three texts, and the others are in one.
const services = { each: async (_, items, use) => items.forEach(use) };
const pieces = new WordPieces(await PieceTable.of(['bad leg', 'bad arm', 'hip'], characterRuns, services), {
  concepts: 3,
  examples: links([0, 1], [0, 1], [4, 1]),
  names: links([2], [0], [1]),
});
const [common, rare] = [Math.log(1 + 3 / 2), Math.log(1 + 3 / 1)];
function weigh(text, concepts) {
  const evidence = new Float64Array(4 * concepts.length);
  pieces.write(text, { concepts, evidence }, 0, 4);
  return [0, 1, 2, 3].map((kind) => concepts.map((_, place) => evidence[4 * place + kind]));
}
const close = (lists) => lists.map((list) => list.map((value) => expect.closeTo(value, 9)));

test('weighs a phrase as worked out on paper, passing over words that it does not know', () => {
  // "bad" has weights √4 and 1, so it points to the concepts by 2/4 and 1/4. "hip" points to the first by 1/2.
  expect(weigh('odd bad hip', [1, 0, 2])).toEqual(
    close([
      [Math.log(1 + 0.25 / 0.02), Math.log(1 + 0.5 / 0.02), 0],
      [common / (common + rare), 1, 0],
      [(common / (common + rare)) ** 2, 1, 0],
      [0, 1, 0],
    ]),
  );
});

test('one phrase leaves no trace on the next', () => {
  const first = weigh('leg', [0]);
  weigh('bad leg arm', [0, 1]);
  expect(weigh('leg', [0])).toEqual(first);
  expect(weigh('unknown', [0])).toEqual([[0], [0], [0], [0]]);
});
