import type { Language } from '@medvec/sdk';
import { remember, stopWords } from '@medvec/sdk/unstable';
import { stemmer } from 'stemmer';

/** To the groups of an entry: from its stems joined by spaces, a root and its hyphen, or `=` and a word as spelled. */
export type SynonymGroups = Map<string, string[]>;

const longestEntry = 4;
const longestRoot = 11;
const longestCompound = 40;
const ending = /^(i?a[els]?|i?c(al)?|ous|ar|y|ies|e|ism|o?sis|o?ses|otic|um|us|s|)$/;

export function synonymGroups({ synonyms = [], lookalikes = [] }: Language): SynonymGroups {
  const groups: SynonymGroups = new Map(lookalikes.map((word) => [`=${word}`, [`=${stemOf(word)}`]]));
  for (const entries of synonyms) {
    const group = stemOf(entries[0].replaceAll(' ', ''));
    for (const entry of entries) {
      const key = entry.endsWith('-') ? entry : entry.split(' ').map(stemOf).join(' ');
      groups.set(key, [...new Set([...(groups.get(key) ?? []), group])]);
    }
  }
  return groups;
}

/** Gives the terms of a phrase: the groups of its words and their roots, and the stems of the words that have none. */
export class Thesaurus {
  private readonly firstWords: ReadonlySet<string>;
  private readonly words = new Map<string, { stem: string; terms: string[] }>();

  constructor(
    private readonly groups: SynonymGroups,
    private readonly strictRoots = true,
  ) {
    this.firstWords = new Set([...groups.keys()].flatMap((key) => key.split(' ').slice(0, -1).slice(0, 1)));
  }

  termsOf(words: readonly string[]): string[] {
    if (this.words.size > 200_000) this.words.clear();
    const read = words.map((word) => remember(this.words, word, () => this.read(word)));
    const terms: string[] = [];
    for (let at = 0; at < read.length;) {
      const entry = (length: number) =>
        this.groups.get(
          read
            .slice(at, at + length)
            .map(({ stem }) => stem)
            .join(' '),
        );
      let length = this.firstWords.has(read[at].stem) ? Math.min(longestEntry, read.length - at) : 1;
      while (length > 1 && !entry(length)) length--;
      terms.push(...(length > 1 ? entry(length)! : read[at].terms));
      at += length;
    }
    return terms;
  }

  private read(word: string) {
    const stem = stemOf(word);
    if (stopWords.has(word)) return { stem, terms: [] };
    const spelled = american(word);
    // The stemmer cuts "hepatitis" and "hepatic" alike.
    const whole = spelled.endsWith('itis')
      ? undefined
      : (this.groups.get(`=${word}`) ?? this.groups.get(stem));
    const parts =
      whole ?? (word.length <= longestCompound && this.groups.size > 0 ? this.split(spelled) : undefined);
    return { stem, terms: parts ?? [stem] };
  }

  /** A word as roots alone, or else as a long root and a remainder that is not known. */
  private split(word: string): string[] | undefined {
    const roots = this.roots(word);
    if (roots) return roots;
    for (let length = longestRoot; length >= 4; length--) {
      if (word.length - length < 4) continue;
      const [first, last] = [word.slice(0, length), word.slice(-length)].map((root) =>
        this.groups.get(`${root}-`),
      );
      const rest = word.slice(length);
      // Four letters begin many a word by chance, so a vowel must link them. "-oid" is only a likeness: "mastoid".
      const isRoot =
        !this.strictRoots ||
        (!rest.startsWith('oid') && (length > 4 || rest[0] === 'o' || /[aeiouy]/.test(word[3])));
      if (first && isRoot) return [...first, ...(this.split(rest) ?? [stemmer(rest)])];
      if (last) return [stemmer(word.slice(0, -length)), ...last];
    }
    return undefined;
  }

  private roots(word: string, isFirst = true): string[] | undefined {
    for (let length = Math.min(longestRoot, word.length); length >= 2; length--) {
      const groups = this.groups.get(`${word.slice(0, length)}-`);
      if (!groups) continue;
      const rest = word.slice(length);
      // Alone, a short root is more likely an English word: "men", "cost", "any".
      if (ending.test(rest) && !(isFirst && length <= 4)) return groups;
      for (const next of /^[oi]/.test(rest) ? [rest, rest.slice(1)] : [rest]) {
        const later =
          this.roots(next, false) ?? (next.length >= 5 ? this.groups.get(stemmer(next)) : undefined);
        if (later) return [...groups, ...later];
      }
    }
    return undefined;
  }
}

function stemOf(word: string): string {
  return stemmer(american(word));
}

/** "Oedema", "anaemia" and "tumour", but not "toes" or "hour". */
function american(word: string): string {
  return word.replace(/[ao]e(?=..|a)/g, 'e').replace(/(?<=...)our/, 'or');
}
