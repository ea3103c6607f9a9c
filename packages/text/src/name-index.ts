import { once, remember } from '@medvec/core';
import { tally } from './phrases.js';
import { foldedWords } from './tokens.js';
import { formOf } from './word-forms.js';

/**
 * What a name says is absent: "without heart failure", "not stated as uncontrolled". It ends with its clause, but
 * runs on through a list, as in "without hemorrhage, perforation or obstruction".
 */
const exclusion =
  /\b(?:without|w\/o|except|excluding|other than|not|no(?= \p{L}))\b((?:(?!\bwith\b)[^,;)\]])*(?:(?:, \w+)+,? n?or \w+)?)/iu;
/** These make another word of the one that follows, however they are joined to it: pre-eclampsia is no eclampsia. */
const boundPrefix = /\b(non|anti|pre|pseudo)[-‐‑– ](?=\p{L})/giu;
/** A word this short is meant whole, where some name has it: "type I" must not find "type II". */
const longestWhole = 3;

const mostApart = 0.2;

const spaced = (words: readonly string[]) => ` ${words.join(' ')} `;
const closedWords = (text: string) => foldedWords(text.replace(boundPrefix, '$1'));

/** The words of what a text says is there, and of what it says is absent. */
function sidesOf(text: string): [affirmed: string[], excluded: string[]] {
  const parts = text.split(exclusion);
  const side = (which: number) => closedWords(parts.filter((_, at) => at % 2 === which).join(', '));
  return [side(0), parts.length > 1 ? side(1) : []];
}

/** Finds concepts by the words of their names. The report's page runs it too, so it may use nothing of Node's. */
export class NameIndex {
  /** Each name with a space on both sides of every word. */
  private readonly words = once(
    () => new Map([...this.names].map(([key, name]) => [key, spaced(foldedWords(name))])),
  );

  private readonly sides = once(() => new Map([...this.names].map(([key, name]) => [key, sidesOf(name)])));

  private readonly frequencies = once(() =>
    tally([...this.sides().values()].flatMap((sides) => [...new Set(sides.flat())])),
  );

  private readonly wordsByForm = once(() => {
    const words = new Map<string, string[]>();
    for (const word of this.frequencies().keys()) remember(words, formOf(word), () => []).push(word);
    return words;
  });

  /** @param names By key. Results keep its order. */
  constructor(private readonly names: ReadonlyMap<string, string>) {}

  /** Without those of what the name says is absent. */
  affirmedWords(key: string): readonly string[] {
    return this.sides().get(key)?.[0] ?? [];
  }

  /** How many names have a word. */
  frequency(word: string): number {
    return this.frequencies().get(word) ?? 0;
  }

  /** A word's inverse document frequency, or 0 if no name has it. */
  rarity(word: string): number {
    const count = this.frequency(word);
    return count ? Math.log((1 + this.names.size) / count) : 0;
  }

  hasWordStarting(key: string, start: string): boolean {
    return this.words().get(key)?.includes(` ${start}`) ?? false;
  }

  /** The keys whose name is this text, but for case, accents and punctuation. Failing that, but for words' forms. */
  equalTo(text: string): string[] {
    const holders = this.holding(text);
    const equal = (spell: (name: string) => string[]) =>
      holders.filter((key) => spaced(spell(this.names.get(key)!)) === spaced(spell(text)));
    const exact = equal(foldedWords);
    return exact.length > 0 ? exact : equal((name) => closedWords(name).map(formOf));
  }

  /** For text that is still being typed: the names in which each of its words starts a word. */
  starting(text: string): string[] {
    if (!isWording(text)) return [];
    const starts = foldedWords(text).map((word) => ` ${word}`);
    return [...this.words()].flatMap(([key, name]) =>
      starts.every((start) => name.includes(start)) ? key : [],
    );
  }

  /** 0 where the text's words stand in the name whole and in a row. It grows with each that does not. */
  looseness(key: string, text: string): number {
    const [name, words] = [this.words().get(key) ?? '', foldedWords(text)];
    return Number(!name.includes(spaced(words))) + words.filter((word) => !name.includes(` ${word} `)).length;
  }

  /**
   * The names that affirm what the text affirms, and exclude what it excludes, in any order. A word may be cut
   * short, or be in another form: a plural, a British spelling, or 2 for II.
   */
  holding(text: string): string[] {
    const wanted = sidesOf(text).map((words) => words.map((word) => this.wordsLike(word)));
    if (!isWording(text) || wanted.flat().length === 0) return [];
    return [...this.sides()].flatMap(([key, sides]) =>
      wanted.every((likes, side) => likes.every((like) => sides[side].some((own) => like.has(own))))
        ? key
        : [],
    );
  }

  /**
   * Of the names that hold a fixed term's words, those in which they stand apart. A term is fixed if nearly all its
   * names have the words together, so "failure of precautions during heart catheterisation" is no heart failure.
   */
  scattering(text: string): string[] {
    const wanted = sidesOf(text)[0].map((word) => this.wordsLike(word));
    const hasTogether = (words: readonly string[]) =>
      words.some((_, at) =>
        wanted.every((like) => words.slice(at, at + wanted.length).some((own) => like.has(own))),
      );
    const holders = this.holding(text);
    const apart = wanted.length < 2 ? [] : holders.filter((key) => !hasTogether(this.affirmedWords(key)));
    return apart.length <= mostApart * holders.length ? apart : [];
  }

  private wordsLike(word: string): Set<string> {
    const known = [...this.frequencies().keys()];
    const forms = this.wordsByForm().get(formOf(word)) ?? [];
    const isWhole = word.length <= longestWhole && forms.length > 0;
    return new Set(isWhole ? forms : [...forms, ...known.filter((own) => own.startsWith(word))]);
  }
}

/** A number alone is a code, and must not find a name such as "amoxicillin 250 mg". */
function isWording(text: string): boolean {
  return /\p{L}/u.test(text);
}
