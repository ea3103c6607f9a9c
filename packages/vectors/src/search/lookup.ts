import { bareCode, canonicalKey, currentKey, systemOf } from '@medvec/codes';
import type { Embedding } from '@medvec/core';
import { fromPrefixed } from '../files/concept-keys.js';

/** Finds concepts by what a person would type. */
export class Lookup {
  readonly systems: string[];

  constructor(
    private readonly embedding: Embedding,
    private readonly rowOf: ReadonlyMap<string, number>,
  ) {
    this.systems = [...new Set(embedding.keys.map(systemOf))].filter(Boolean);
  }

  /** The keys that fit in the most exact way that any does, the most frequent first. */
  matches(typed: string, { byLabel = true } = {}): string[] {
    const text = typed.trim();
    const lowerCase = text.toLowerCase();
    const words = wordsOf(text);
    const { keys, labels, counts } = this.embedding;
    // A number alone is a code, and must not find a label such as "amoxicillin 250 mg".
    const isName = byLabel && /\p{L}/u.test(text);
    const byName = (fits: (name: string[]) => boolean) =>
      isName ? keys.filter((key) => fits(wordsOf(labels?.get(key) ?? nameIn(key)))) : [];
    const ways = [
      () => [typed, text],
      () => [canonicalKey(text), currentKey(text), fromPrefixed(text)],
      () => this.systems.map((system) => canonicalKey(text, system)),
      () => keys.filter((key) => [key, bareCode(key)].some((code) => code.toLowerCase() === lowerCase)),
      () => byName((name) => name.join(' ') === words.join(' ')),
      () => byName((name) => words.every((word) => name.some((own) => own.startsWith(word)))),
    ];
    for (const way of ways) {
      const found = [...new Set(way())].filter((key): key is string => this.rowOf.has(key!));
      const countOf = (key: string) => counts?.[this.rowOf.get(key)!] ?? 0;
      if (found.length > 0) return found.sort((a, b) => countOf(b) - countOf(a));
    }
    return [];
  }
}

/** A key such as `Drug:metformin` is its own name, but a part of a code must not pass for one. */
function nameIn(key: string): string {
  return /\p{L}{3}/u.test(bareCode(key)) ? bareCode(key) : '';
}

/** Without case or accents. A code within the text stays one word. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{M}|['’]/gu, '')
    .toLowerCase();
  return plain.match(/[\p{L}\d]+(\.\d+)?/gu) ?? [];
}
