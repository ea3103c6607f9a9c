import { remember, type Language, type Word, type Wordings } from '@medvec/core';
import { isUnspaced, tokensOf, withoutOverlaps, type Span, type Token } from './tokens.js';
import { wordSet } from './word-forms.js';

/** The concept that some words name, with its share among the concepts that go by them. */
export interface Link {
  concept: string;
  probability: number;
  /** All the concepts that go by them, where there are several. */
  rivals?: string[];
}

export type Match = Span & Link;

interface Entry {
  words: Word[];
  concept: string;
  weight: number;
  /** Whether letter case tells it from a word. */
  isAcronym: boolean;
  /** An acronym that can be said, and that is of no name that is shown. Among capitals it is more likely a word. */
  isObscure?: boolean;
}

/** What the words around a match say of it. */
interface Setting {
  isShouted: boolean;
  /** It shares no word with a name before it, and none that it could describe comes after it. */
  isItem: boolean;
  /** It is what someone did: "she fainted". */
  followsSubject: boolean;
}

type WordLists = Record<'ordinary' | 'generic' | 'order', ReadonlySet<string>>;

const mostWords = 16;
const hashMask = 2 ** 30 - 1;
/** A concept's own name counts for more than a synonym, and an example for more than either. */
const weights = { shown: 2, synonym: 1, example: 4 };
/** Marks that a name may run across. */
const joiners = wordSet(`- ‐ ‑ – / ' ’ , ( ) . :`);
const subjects = wordSet('i he she patient pt who has have had and then');
/** One or two English syllables. An acronym that cannot be said, such as "copd", is no word in any case. */
const syllables =
  /^(?:(?:[bcfgps]l|[bcdfgpt]r|[cpstw]h|s[ckmnptw]|s[cpt]r|[tdk][wn]|qu|[^aeiou])?[aeiouy]{1,2}(?:[lnrs][^aeiou]|[cpst]h|ck|[cfp]t|mp|mb|ff|gg|tt|[^aeiou])?s?)+$/;

/** Finds the names and examples of a model in text, whatever their inflection and the order of their words. */
export class Dictionary {
  /** By the sum of the hashes of their stems, which no order changes. */
  private readonly entries = new Map<number, Entry[]>();
  private readonly stems = new Set<number>();

  private readonly words: WordLists;

  constructor(wordings: Wordings, language: Language) {
    const { abbreviations = {}, ordinaryWords, genericWords, orderWords } = language;
    this.words = {
      ordinary: new Set(ordinaryWords),
      generic: new Set(genericWords),
      order: new Set(orderWords),
    };
    const all = [...wordings.values()];
    // Where a terminology is all in capitals, they do not mark its acronyms.
    const hasCase = all.filter(({ names }) => /\p{Ll}/u.test(names[0] ?? 'a')).length >= all.length / 10;
    const add = (text: string, concept: string, weight: number) => {
      const isAcronym =
        /^(?=.*\p{Lu}.*[\p{Lu}\d])[^\s]{2,}$|^\p{Lu}$/u.test(text) && !/\p{Ll}{3}/u.test(text);
      const isObscure =
        isAcronym &&
        weight < weights.shown &&
        syllables.test(text.toLowerCase()) &&
        !abbreviates(text, wordings.get(concept)!.names[0]);
      this.add(text, {
        concept,
        weight,
        isAcronym: isAcronym && text.length <= (hasCase ? 6 : 3),
        isObscure,
      });
    };
    for (const [concept, { names, examples }] of wordings) {
      names.forEach((name, index) => {
        add(name, concept, index === 0 ? weights.shown : weights.synonym);
        // SNOMED and others end a name with its kind, which no note repeats: "Fever (finding)", "Anaemia, NOS".
        const bare = name.replace(/ \([a-z /]+\)$|,? (NOS|unspecified|INCLUDED)$/, '');
        if (bare !== name) add(bare, concept, weights.synonym / 2);
      });
      for (const [phrase, count] of examples) add(phrase, concept, weights.example * count);
    }
    for (const [short, long] of Object.entries(abbreviations)) {
      const link = this.read(tokensOf(long));
      if (link && !short.includes(' '))
        this.add(short, { concept: link.concept, weight: weights.shown, isAcronym: false });
    }
  }

  /** The longest matches that do not overlap, in order. */
  find(tokens: readonly Token[]): Match[] {
    const matches: Match[] = [];
    /** Where the matches that start before the token in hand end. */
    let reach = 0;
    for (let first = 0; first < tokens.length; first++) {
      if (tokens[first].word.kind !== 'content' || continuesPrevious(tokens, first, true)) continue;
      reach = Math.max(reach, matches.at(-1)?.last ?? 0);
      let hash = 0;
      for (let at = first; at < tokens.length && at < first + 2 * mostWords; at++) {
        const { word } = tokens[at];
        if (word.kind === 'mark' && !joiners.has(word.text)) break;
        if (word.kind !== 'content') continue;
        if (!this.stems.has(word.hash)) break;
        hash = (hash + word.hash) & hashMask;
        const entries = this.entries.get(hash);
        if (!entries || continuesPrevious(tokens, at + 1)) continue;
        const setting = {
          isShouted: isShouted(tokens, first, at),
          followsSubject: subjects.has(tokens[first - 1]?.word.lower ?? 'he') && /(ed|s)$/.test(word.lower),
          isItem: reach <= first && this.endsItem(tokens[at + 1]),
        };
        const link = choose(entries, tokens.slice(first, at + 1), setting, this.words);
        if (link) matches.push({ first, last: at + 1, ...link });
      }
    }
    return longestFirst(matches);
  }

  /** What these tokens name, all together. */
  read(tokens: readonly Token[]): Link | undefined {
    const entries = this.entries.get(hashOfAll(tokens.map(({ word }) => word)));
    return (
      entries &&
      choose(entries, tokens, { isShouted: false, isItem: false, followsSubject: true }, this.words)
    );
  }

  private endsItem(next: Token | undefined): boolean {
    return next?.word.kind !== 'content' || this.words.ordinary.has(next.word.lower);
  }

  private add(text: string, entry: Omit<Entry, 'words'>): void {
    const { weight, isAcronym } = entry;
    const words = tokensOf(text).map(({ word }) => word);
    const content = words.filter(isContent);
    if (content.length === 0 || content.length > mostWords) return;
    if (content.every(({ form }) => /^\d+$/.test(form))) return;
    if (content.length === 1 && this.words.generic.has(content[0].form) && weight < weights.example) return;
    if (!isAcronym && content.every(({ lower }) => this.words.ordinary.has(lower))) return;
    for (const { hash } of content) this.stems.add(hash);
    remember(this.entries, hashOfAll(content), () => []).push({ words, ...entry });
  }
}

export function longestFirst(matches: Match[]): Match[] {
  return withoutOverlaps(matches.sort((a, b) => b.last - b.first - (a.last - a.first) || a.first - b.first));
}

/** Whether an acronym has the initial of each word of a name. */
function abbreviates(short: string, name: string): boolean {
  const words = tokensOf(name).filter(({ word }) => isContent(word));
  return words.length > 1 && words.every(({ word }) => short.toLowerCase().includes(word.lower[0]));
}

const isContent = (word: Word) => word.kind === 'content';

function hashOfAll(words: readonly Word[]): number {
  return words.reduce((hash, word) => (isContent(word) ? (hash + word.hash) & hashMask : hash), 0);
}

/** Whether a token is inside a spelt-out abbreviation, where no match may end, or follows "non-". */
function continuesPrevious(tokens: readonly Token[], at: number, isStart = false): boolean {
  if (isStart) return tokens[at - 1]?.word.text === '-' && /^(non|anti)$/.test(tokens[at - 2]?.word.lower);
  return at < tokens.length && tokens[at].start === tokens[at - 1].start;
}

/** Whether the words on either side are in capitals too, so that capitals mark nothing. */
function isShouted(tokens: readonly Token[], first: number, last: number): boolean {
  const around = [tokens[first - 1], tokens[last + 1]].filter((token) => token && token.word.kind !== 'mark');
  return around.length > 0 && around.every(({ word }) => /^\p{Lu}{2,}$/u.test(word.text));
}

/** Of the entries that fit most closely, the concept with the most weight. */
function choose(
  entries: readonly Entry[],
  tokens: readonly Token[],
  setting: Setting,
  lists: WordLists,
): Link | undefined {
  const words = tokens.map(({ word }) => word);
  const totals = new Map<string, number>();
  let [closest, total] = [1, 0];
  for (const entry of entries) {
    const closeness = closenessOf(entry, words, setting, lists);
    if (closeness < closest) continue;
    if (closeness > closest) totals.clear();
    total = (closeness > closest ? 0 : total) + entry.weight;
    closest = closeness;
    totals.set(entry.concept, (totals.get(entry.concept) ?? 0) + entry.weight);
  }
  let best: Link | undefined;
  for (const [concept, weight] of totals) {
    if (!best || weight / total > best.probability) best = { concept, probability: weight / total };
  }
  return best && totals.size > 1 ? { ...best, rivals: [...totals.keys()] } : best;
}

/** 2 for the same words in the same order, 1 for a looser match, and 0 for none. */
function closenessOf(
  entry: Entry,
  words: Word[],
  { isShouted, isItem, followsSubject }: Setting,
  lists: WordLists,
): number {
  const [own, given] = [entry.words.filter(isContent), words.filter(isContent)];
  if (own.length !== given.length) return 0;
  const agree = (level: 'text' | 'lower' | 'form' | 'lemma' | 'stem') =>
    own.every((word, at) => word[level] === given[at][level]);
  if (entry.isAcronym) {
    const [{ text, lower }] = given;
    if (agree('text') || (own.length === 1 && text === `${own[0].text}s`))
      return isShouted && (lists.ordinary.has(lower) || entry.isObscure) ? 0 : 2;
    return agree('lower') && lower.length > 2 && !syllables.test(lower) ? 1 : 0;
  }
  if (own.length === 1) {
    // "Aids" is no plural of "aid", nor "falls" of "FAL".
    if (agree('form')) return given[0].lower.length > 3 || agree('lower') ? 2 : 0;
    // The synonyms "Mouthing" and "Ordering" make no finding of a mouth, or of a test that was ordered.
    const isAction = entry.weight < weights.shown && own[0].form.endsWith('ing');
    return agree('lemma') && (!isAction || followsSubject) ? 1 : 0;
  }
  // "Pain, Chest" is a name, but in "back pain, chest clear" the comma parts two things.
  const part = words.findIndex(({ text }) => /^[,().:]$/.test(text));
  if (part >= 0 && !/^(type|\d)/.test(words[part + 1]?.form)) {
    const isSpelt = entry.words.some(({ text }) => text === words[part].text);
    const isComma = words[part].text === ',';
    if (isSpelt && agree('form')) return own.length > 2 || !isComma || isItem ? 2 : 0;
    // "Anaemia, haemolytic" is also the name that has its last word first.
    const isInverted = own.every(({ form }, at) => form === given.at(at - 1)!.form);
    return isComma &&
      isItem &&
      part === words.length - 2 &&
      isInverted &&
      /(ic|al|ar|ous|ive|ary|ent|ed|ute)$/.test(own[0].lower)
      ? 1
      : 0;
  }
  if (agree('form')) return 2;
  if (agree('stem')) return 1;
  if (own.some(({ lower }) => lists.order.has(lower) || isUnspaced(lower))) return 0;
  if (lists.ordinary.has(given[0].lower) || /^(and|with)$/.test(given.at(-1)!.lower)) return 0;
  // "Cancer of the ovary" is "ovarian cancer", but "disease affecting" is no "affective disorder".
  const level = [...entry.words, ...words].some(({ kind }) => kind === 'function') ? 'stem' : 'lemma';
  const sorted = (list: Word[]) =>
    list
      .map((word) => word[level])
      .sort()
      .join(' ');
  return sorted(own) === sorted(given) ? 1 : 0;
}
