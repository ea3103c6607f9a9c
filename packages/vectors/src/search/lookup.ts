import { bareCode, canonicalKey, currentKey, systemOf } from '@medvec/codes';
import { compareText, once, type Embedding } from '@medvec/core';
import { fromPrefixed } from '../files/concept-keys.js';

/** Finds concepts by what a person would type. The report's page runs it too, so it may use nothing of Node's. */
export class Lookup {
  readonly systems: string[];

  /** Each row's name, with a space on both sides of every word. */
  private readonly names = once(() => {
    const { keys, labels } = this.embedding;
    return keys.map((key) => spaced(wordsOf(labels?.get(key) ?? nameIn(key))));
  });

  constructor(
    private readonly embedding: Pick<Embedding, 'keys' | 'labels' | 'counts'>,
    private readonly rowOf: ReadonlyMap<string, number>,
  ) {
    this.systems = [...new Set(embedding.keys.map(systemOf))].filter(Boolean);
  }

  /** The keys that fit in the most exact way that any does: the closest fits first, and of those the most frequent. */
  matches(typed: string, { byLabel = true } = {}): string[] {
    for (const found of this.ways(typed, byLabel)) if (found.length > 0) return found;
    return [];
  }

  /** For text that is still being typed: `matches`, and then every looser fit. */
  suggestions(typed: string): string[] {
    const text = typed.trim();
    if (text === '') return [];
    return [
      ...new Set([
        ...[...this.ways(typed, true)].flat(),
        ...this.codesStarting(text),
        ...this.byCodeAndName(text),
      ]),
    ];
  }

  private *ways(typed: string, byLabel: boolean): Generator<string[]> {
    const text = typed.trim();
    const lowerCase = text.toLowerCase();
    yield this.byFrequency([typed, text]);
    yield this.byFrequency([canonicalKey(text), currentKey(text), fromPrefixed(text)]);
    yield this.byFrequency(this.systems.map((system) => canonicalKey(text, system)));
    yield this.where((key) => [key, bareCode(key)].some((code) => code.toLowerCase() === lowerCase));
    // A number alone is a code, and must not find a label such as "amoxicillin 250 mg".
    if (!byLabel || !/\p{L}/u.test(text)) return;

    const words = wordsOf(text);
    const phrase = spaced(words);
    const nameOf = (key: string) => this.names()[this.rowOf.get(key)!];
    const found = this.where((_, row) => words.every((word) => this.names()[row].includes(` ${word}`)));
    yield found.filter((key) => nameOf(key) === phrase);
    // The "c" of "hepatitis c" also starts "chronic".
    const looseness = (key: string) =>
      Number(!nameOf(key).includes(phrase)) +
      words.filter((word) => !nameOf(key).includes(` ${word} `)).length;
    yield found
      .map((key) => ({ key, looseness: looseness(key) }))
      .sort((a, b) => a.looseness - b.looseness)
      .map(({ key }) => key);
  }

  private codesStarting(text: string): string[] {
    const start = text.toLowerCase();
    return this.embedding.keys.filter((key) => codeStarts(key, start)).sort(compareText);
  }

  /** Such as `250 renal`. */
  private byCodeAndName(text: string): string[] {
    const words = wordsOf(text);
    if (words.length === 0) return [];
    return this.where((key, row) =>
      words.every((word) => this.names()[row].includes(` ${word}`) || codeStarts(key, word)),
    );
  }

  private where(fits: (key: string, row: number) => boolean): string[] {
    return this.byFrequency(this.embedding.keys.filter(fits));
  }

  private byFrequency(candidates: (string | undefined)[]): string[] {
    const { keys, counts } = this.embedding;
    const rows = [...new Set(candidates)].flatMap((key) => this.rowOf.get(key!) ?? []);
    return rows.sort((a, b) => (counts ? counts[b] - counts[a] : 0) || a - b).map((row) => keys[row]);
  }
}

/** A dot may be left out, but one that is typed must be in its place: 423.3 is not 42.33. */
function codeStarts(key: string, start: string): boolean {
  const code = (start.includes(':') ? key : bareCode(key)).toLowerCase();
  return code.startsWith(start) || code.replace('.', '').startsWith(start);
}

/** A key such as `Drug:metformin` is its own name, but a part of a code must not pass for one. */
function nameIn(key: string): string {
  return /\p{L}{3}/u.test(bareCode(key)) ? bareCode(key) : '';
}

function spaced(words: string[]): string {
  return ` ${words.join(' ')} `;
}

/** Without case or accents. A code within the text stays one word. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{M}|['’]/gu, '')
    .toLowerCase();
  return plain.match(/[\p{L}\d]+(\.\d+)?/gu) ?? [];
}
