import { bareCode } from '@medvec/codes';
import { once, remember, sumOf, wordsOf } from '@medvec/core';

/** What a name says is absent, as in "Hypertensive heart disease without heart failure". */
const denial = /\b(?:without|w\/o|except|excluding|other than)\b.*?(?=[,;)]|\bwith\b|$)/gi;

/** Two names are alike from this share of words in common, each weighted by its rarity. */
const leastLikeness = 1 / 3;

/** A word in fewer than this share of all names says something of a concept. */
const distinctiveShare = 0.02;

const plainWords = (text: string) => wordsOf(text.normalize('NFKD').replace(/\p{M}/gu, ''));

/** Finds and compares concepts by the words of their names. */
export class Names {
  constructor(
    private readonly keys: ReadonlySet<string>,
    private readonly labels: ReadonlyMap<string, string>,
  ) {}

  of(key: string): string | undefined {
    return this.labels.get(key);
  }

  /** A key such as `Drug:metformin` is its own name. */
  private readonly words = once(() => {
    const words = new Map<string, { all: string[]; affirmed: string[] }>();
    for (const key of this.keys) {
      const name = this.of(key) ?? (/\p{L}{3}/u.test(bareCode(key)) ? bareCode(key) : '');
      if (name) words.set(key, { all: plainWords(name), affirmed: plainWords(name.replace(denial, ' ')) });
    }
    return words;
  });

  private readonly weights = once(() => {
    const names = new Map<string, number>();
    for (const { all } of this.words().values())
      for (const word of new Set(all)) names.set(word, (names.get(word) ?? 0) + 1);
    return new Map([...names].map(([word, count]) => [word, Math.log((1 + this.words().size) / count)]));
  });

  equalTo(text: string): string[] {
    if (!isWording(text) || text.endsWith('*')) return [];
    const wanted = plainWords(text).join(' ');
    return [...this.words()].flatMap(([key, { all }]) => (all.join(' ') === wanted ? key : []));
  }

  /** The names that affirm all these words, in any order. A word may be cut short. */
  holding(text: string): string[] {
    if (!isWording(text)) return [];
    const part = text.search(denial) < 0 ? 'affirmed' : 'all';
    // "type I" must not find "type II".
    const tests = plainWords(text).map((word) =>
      word.length <= 3 && this.weights().has(word)
        ? (own: string) => own === word
        : (own: string) => own.startsWith(word),
    );
    return [...this.words()].flatMap(([key, words]) =>
      tests.every((test) => words[part].some(test)) ? key : [],
    );
  }

  /** Tells whether a key's name is like that of any of these, or has a distinctive word that most of them have. */
  likeAny(keys: readonly string[]): (key: string) => boolean {
    const wordsIn = (key: string) => [...new Set(this.words().get(key)?.affirmed)];
    const weigh = (words: string[]) => sumOf(words.map((word) => this.weights().get(word) ?? 0));
    const holders = new Map<string, string[]>();
    for (const key of keys) for (const word of wordsIn(key)) remember(holders, word, () => []).push(key);
    const squares = new Map(keys.map((key) => [key, weigh(wordsIn(key))]));
    const isTheme = (word: string) =>
      (holders.get(word)?.length ?? 0) > Math.max(1, keys.length / 2) &&
      weigh([word]) > -Math.log(distinctiveShare);
    return (key) => {
      if (wordsIn(key).some(isTheme)) return true;
      const products = new Map<string, number>();
      for (const word of wordsIn(key))
        for (const other of holders.get(word) ?? [])
          products.set(other, (products.get(other) ?? 0) + weigh([word]));
      const own = weigh(wordsIn(key));
      return [...products].some(
        ([other, product]) => product >= leastLikeness * Math.sqrt(own * squares.get(other)!),
      );
    };
  }
}

/** A number alone is a code, and must not find a name such as "amoxicillin 250 mg". */
function isWording(text: string): boolean {
  return /\p{L}/u.test(text);
}
