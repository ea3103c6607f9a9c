import { once } from '@medvec/core';
import { tally } from './phrases.js';
import { foldedWords } from './tokens.js';

/** What a name says is absent, as in "Hypertensive heart disease without heart failure". */
const exclusion = /\b(?:without|w\/o|except|excluding|other than)\b.*?(?=[,;)]|\bwith\b|$)/gi;
/** A word this short is meant whole, where some name has it: "type I" must not find "type II". */
const longestWhole = 3;

const spaced = (words: readonly string[]) => ` ${words.join(' ')} `;

/** Finds concepts by the words of their names. The report's page runs it too, so it may use nothing of Node's. */
export class NameIndex {
  /** Each name with a space on both sides of every word. */
  private readonly words = new Map<string, string>();

  private readonly frequencies = once(() =>
    tally([...this.words.keys()].flatMap((key) => [...new Set(this.wordsOf(key))])),
  );

  /** @param names By key. Results keep its order. */
  constructor(private readonly names: ReadonlyMap<string, string>) {
    for (const [key, name] of names) if (name) this.words.set(key, spaced(foldedWords(name)));
  }

  wordsOf(key: string): string[] {
    return foldedWords(this.names.get(key) ?? '');
  }

  /** Without those of what the name says is absent. */
  affirmedWords(key: string): string[] {
    return foldedWords((this.names.get(key) ?? '').replace(exclusion, ' '));
  }

  /** A word's inverse document frequency, or 0 if no name has it. */
  rarity(word: string): number {
    const count = this.frequencies().get(word);
    return count ? Math.log((1 + this.words.size) / count) : 0;
  }

  hasWordStarting(key: string, start: string): boolean {
    return this.words.get(key)?.includes(` ${start}`) ?? false;
  }

  /** The keys whose name is this text, but for case, accents and punctuation. */
  equalTo(text: string): string[] {
    const phrase = spaced(foldedWords(text));
    return this.starting(text).flatMap(({ key }) => (this.words.get(key) === phrase ? key : []));
  }

  /**
   * The names in which each word of the text starts a word. `looseness` is 0 where the words stand whole and in a
   * row, and grows with each that does not: the "c" of "hepatitis c" also starts "chronic".
   */
  starting(text: string): { key: string; looseness: number }[] {
    // A number alone is a code, and must not find a name such as "amoxicillin 250 mg".
    if (!/\p{L}/u.test(text)) return [];
    const words = foldedWords(text);
    const starts = words.map((word) => ` ${word}`);
    const found = [];
    for (const [key, name] of this.words) {
      if (!starts.every((start) => name.includes(start))) continue;
      const partial = starts.filter((start) => !name.includes(`${start} `)).length;
      found.push({ key, looseness: Number(!name.includes(spaced(words))) + partial });
    }
    return found;
  }

  /** Those of `starting` that affirm the words, unless the text excludes something itself. */
  holding(text: string): string[] {
    const excludes = text.search(exclusion) >= 0;
    const wanted = foldedWords(text).map((word) =>
      word.length <= longestWhole && this.frequencies().has(word) ? ` ${word} ` : ` ${word}`,
    );
    return this.starting(text).flatMap(({ key }) => {
      const name = spaced(excludes ? this.wordsOf(key) : this.affirmedWords(key));
      return wanted.every((word) => name.includes(word)) ? key : [];
    });
  }
}
