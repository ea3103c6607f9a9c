import { compareText, remember, type Random } from '@medvec/core';
import { plainForm, tally } from './phrases.js';

const parts = 5;
const largestPart = 2000;

/**
 * Cuts the examples into parts to hold out in turn. Repeats of a phrase are spread over the parts, since new
 * phrases will repeat it too. A concept's other phrases go in alphabetical runs: "felt flat" is too easy a test
 * while "felt flat and dull" is trained on, and would make the model too sure of phrases that are really new.
 */
export function heldOutParts<Row extends { phrase: string; concept: string | number }>(
  { examples, names }: Record<'examples' | 'names', readonly Row[]>,
  random: Random,
): Set<Row>[] {
  // An example that is its concept's name, letter for letter, cannot be held out: the name would stay.
  const keyOf = ({ phrase, concept }: Row) => `${concept} ${phrase}`;
  const named = new Set(names.map(keyOf));
  const free = examples
    .filter((row) => !named.has(keyOf(row)))
    .map((row) => ({ row, text: plainForm(row.phrase) }));
  if (free.length < parts) return [];

  const counts = tally(free.map(({ text }) => text));
  const held = Array.from({ length: parts }, (): Row[] => []);
  const singles = new Map<Row['concept'], Row[]>();
  for (const { row, text } of free.sort((a, b) => compareText(a.text, b.text))) {
    if (counts.get(text)! > 1) held[random.below(parts)].push(row);
    else remember(singles, row.concept, () => []).push(row);
  }
  let first = 0;
  for (const rows of singles.values()) {
    rows.forEach((row, at) => held[(first + Math.floor((at * parts) / rows.length)) % parts].push(row));
    first++;
  }
  return held
    .filter((rows) => rows.length > 0)
    .map((rows) => new Set(random.shuffle(rows).slice(0, largestPart)));
}
