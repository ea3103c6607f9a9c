import { bareCode, canonicalKey, currentKey, systemOf } from '@medvec/codes';
import { compareText, once, type Embedding } from '@medvec/core';
import { foldedWords, NameIndex } from '@medvec/text';
import { fromPrefixed } from '../files/concept-keys.js';

/** Finds concepts by what a person would type. The report's page runs it too, so it may use nothing of Node's. */
export class Lookup {
  readonly systems: string[];

  private readonly names = once(() => indexNames(this.embedding.keys, this.embedding.labels));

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
        ...this.closestFirst(this.names().starting(text), text),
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
    if (!byLabel) return;
    yield this.byFrequency(this.names().equalTo(text));
    yield this.closestFirst(this.names().holding(text), text);
  }

  private closestFirst(keys: string[], text: string): string[] {
    return this.byFrequency(keys)
      .map((key) => ({ key, looseness: this.names().looseness(key, text) }))
      .sort((a, b) => a.looseness - b.looseness)
      .map(({ key }) => key);
  }

  private codesStarting(text: string): string[] {
    const start = text.toLowerCase();
    return this.embedding.keys.filter((key) => codeStarts(key, start)).sort(compareText);
  }

  /** Such as `250 renal`. */
  private byCodeAndName(text: string): string[] {
    const words = foldedWords(text);
    if (words.length === 0) return [];
    return this.where((key) =>
      words.every((word) => this.names().hasWordStarting(key, word) || codeStarts(key, word)),
    );
  }

  private where(fits: (key: string) => boolean): string[] {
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
export function indexNames(keys: Iterable<string>, labels?: ReadonlyMap<string, string>): NameIndex {
  const names = new Map<string, string>();
  for (const key of keys) {
    const name = labels?.get(key) ?? (/\p{L}{3}/u.test(bareCode(key)) ? bareCode(key) : '');
    if (name) names.set(key, name);
  }
  return new NameIndex(names);
}
