import { canonicalWords } from './canonical-words.js';
import { wordsOf } from './tokens.js';

/** In characters. Anything longer is a document, in which the phrases must first be found. */
export const longestPhrase = 1000;

/** Whether a model can learn from a phrase, or answer it. */
export function isReadable(phrase: string): boolean {
  return phrase.length <= longestPhrase && (/[a-z]/i.test(phrase) || wordsOf(phrase).length > 0);
}

/** The form in which two phrases count as the same one. */
export function canonicalForm(phrase: string): string {
  return canonicalWords(phrase).join(' ');
}

/** A phrase as typed, but for its case and spacing. */
export function plainForm(phrase: string): string {
  return phrase.normalize().trim().toLowerCase().replace(/\s+/g, ' ');
}

export function tally<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
