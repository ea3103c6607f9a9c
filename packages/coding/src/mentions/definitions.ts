import { tokensOf, type Token, type Word } from '@medvec/sdk/unstable';

const bracketed = /\(\s?([\p{L}\p{N}][\p{L}\p{N}/-]{1,9}(?: [\dIV]{1,3})?)\s?[);,]/gu;
/** A short form with the long one after it: "MS (mass spectrometry)". */
const glossed = /(?<![\p{L}\p{N}-])(\p{Lu}[\p{L}\p{N}]{0,7}[\p{Lu}\p{N}]) ?\(([^()\n]{5,160})\)/gu;
const longestLongForm = 160;

export interface SpeltToken extends Token {
  /** For a word of a long form: the short form that the text has in its place. */
  written?: Token[];
  /** Where the short form stands, in brackets after this word. */
  gloss?: { start: number; end: number };
}

/** The tokens as the text has them. */
export function asWritten(tokens: readonly SpeltToken[]): Token[] {
  return [...new Set(tokens.flatMap((token) => token.written ?? [token]))];
}

/** The abbreviations that a document defines, as in "Wilson disease (WD)", after Schwartz and Hearst (2003). */
export class Definitions {
  /** By the short form's first token. */
  private readonly defined = new Map<string, { short: string; long: Word[] }[]>();

  constructor(private readonly text: string) {
    for (const { 1: written, index } of text.matchAll(bracketed)) {
      const before = text.slice(Math.max(0, index - longestLongForm), index);
      this.define(written.replace(/(?<=\p{Lu}{2})s$/u, ''), (short) => longFormOf(short, before));
    }
    for (const { 1: written, 2: inside } of text.matchAll(glossed)) {
      // All of the bracket must be the long form, which "MS (diagnosed as a student)" is not.
      this.define(written, (short) =>
        [longFormOf(short, inside)].find((long) => long?.[0].start === 0 && spells(short, long)),
      );
    }
  }

  private define(short: string, longFormFor: (short: string) => Token[] | undefined): void {
    const { text: key } = tokensOf(short)[0].word;
    const known = this.defined.get(key) ?? [];
    if (!/\p{Lu}/u.test(short) || known.some((other) => other.short === short)) return;
    const long = longFormFor(short);
    if (!long || known.length > 8) return;
    known.push({ short, long: long.flatMap(({ word }) => this.wordsFor(word)) });
    this.defined.set(
      key,
      known.sort((a, b) => b.short.length - a.short.length),
    );
  }

  /**
   * The tokens, with the words of its long form in the place of each short one. They all have its offsets.
   * A short form in brackets after its long one is taken out, since a name may go on past it.
   */
  spellOut(tokens: Token[]): SpeltToken[] {
    if (this.defined.size === 0) return tokens;
    const spelt: SpeltToken[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const { word, start } = tokens[at];
      const known =
        this.defined.get(word.text) ?? (word.text.endsWith('s') && this.defined.get(word.text.slice(0, -1)));
      const found = known && known.find(({ short }) => this.standsAt(short, start));
      if (!found) {
        spelt.push(tokens[at]);
        continue;
      }
      const first = at;
      while (at + 1 < tokens.length && tokens[at].end < start + found.short.length) at++;
      const { end } = tokens[at];
      const isAlone = spelt.at(-1)?.word.text === '(' && tokens[at + 1]?.word.text === ')';
      if (isAlone && spelt.at(-2)?.word.stem === found.long.at(-1)!.stem) {
        spelt.splice(-2, 2, { ...spelt.at(-2)!, gloss: { start, end } });
        at++;
      } else {
        const written = tokens.slice(first, at + 1);
        for (const word of found.long) spelt.push({ word, start, end, written });
      }
    }
    return spelt;
  }

  private standsAt(short: string, start: number): boolean {
    const end = start + short.length;
    return (
      this.text.startsWith(short, start) && !/^s?[^\P{L}s]|^s?\p{N}|^ss/u.test(this.text.slice(end, end + 2))
    );
  }

  /** One long form may use another's short form: "attenuated FAP (AFAP)". */
  private wordsFor(word: Word): Word[] {
    const inner = this.defined.get(word.text)?.find(({ short }) => short === word.text)?.long;
    return inner && inner.length < 10 ? inner : [word];
  }
}

/** Whether each longer word gives a letter, as those of "MS (mostly stable lately)" do not. */
function spells(short: string, long: Token[]): boolean {
  const words = long.filter(({ word }) => word.kind === 'content' && word.lower.length > 3);
  return (
    words.length <= short.length && words.every(({ word }) => short.toLowerCase().includes(word.lower[0]))
  );
}

function longFormOf(short: string, before: string): Token[] | undefined {
  const letters = [...short.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')];
  const clause = tokensOf(before.split(/[.;:()]\s|[()\n]/).at(-1)!);
  const words = clause
    .filter(({ word }) => word.kind !== 'mark')
    .slice(-Math.min(letters.length + 5, 2 * letters.length));
  const first = byInitials(letters, words) ?? byLetters(letters, words);
  const long = first && clause.slice(clause.indexOf(first));
  const isLonger = long && long.at(-1)!.end - long[0].start > short.length + 1;
  return isLonger && long.every(({ word }) => word.text !== short) ? long : undefined;
}

/** The last words, if the letters are their initials in any order: "myotonic dystrophy (DM)". */
function byInitials(letters: string[], words: Token[]): Token | undefined {
  const last = words.filter(({ word }) => word.kind === 'content').slice(-letters.length);
  const initials = last.map(({ word }) => word.lower[0]);
  return initials.sort().join('') === letters.toSorted().join('') ? last[0] : undefined;
}

/** The fewest last words that hold the letters in order, the first of them at the start of a word. */
function byLetters(letters: string[], words: Token[]): Token | undefined {
  let left = letters.length - 1;
  for (const token of words.toReversed()) {
    const { lower, form, kind } = token.word;
    const spelling = /^\d$/.test(letters[left]) ? form : lower;
    for (let at = spelling.length - 1; at >= 0; at--) {
      if (spelling[at] !== letters[left] || (left === 0 && (at > 0 || kind !== 'content'))) continue;
      if (left-- === 0) return token;
    }
  }
  return undefined;
}
