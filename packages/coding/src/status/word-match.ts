import type { Candidate, Finding, Language } from '@medvec/sdk';
import { canonicalForm, remember, stopWords, wordOf, type Word, type Wordings } from '@medvec/sdk/unstable';

/** How the words of a phrase compare with all the ways in which a concept has been put. */
export interface WordMatch {
  /** But for case, accents and punctuation, the phrase is one of the names. */
  isName: boolean;
  /** How many of the examples it is, in that way. */
  repeats: number;
  /** How many of the names and examples have the same words, in any order or inflection. */
  sameWords: number;
  /** Some wording has the same words, give or take modifiers and slips of spelling. */
  hasSameCore: boolean;
  /** Some wording lies within the phrase. */
  holdsWording: boolean;
  /** As the two above, by the concept's names alone. A stray example says less than a name. */
  hasNameCore: boolean;
  holdsName: boolean;
  /** Words that the concept accounts for only through a synonym. */
  synonyms: number;
  /** The stems of words that it does not account for at all: "blood", where "vomiting blood" is taken for vomiting. */
  unexplained: string[];
}

interface Words {
  form: string;
  /** In order of the alphabet, without stop words. */
  stems: string[];
  /** The stems, less the modifiers. */
  core: string[];
  /** The words that the stems came from. */
  words: Word[];
}

interface Vocabulary {
  /** By the form of each wording. `acronym` is a name written in capitals, which in lower case may be a word: "all". */
  forms: Map<
    string,
    { name?: 'name' | 'acronym'; repeats: number; key: string; needed: string[]; words: Words }
  >;
  /** By their stems, how many wordings have them. */
  sameWords: Map<string, number>;
  /** The stems that each wording cannot do without, by the first of them. */
  cores: Map<string, string[][]>;
  nameCores: string[][];
  stems: Set<string>;
  /** By their first two letters. */
  words: Map<string, Set<Word>>;
}

const mostRemembered = 100_000;
const longestItem = 3;
const shortestMisspelt = 5;

/** Compares phrases with concepts word by word. A concept's wordings are read when it is first asked about. */
export class WordMatcher {
  private readonly vocabularies = new Map<string, Vocabulary>();
  private readonly forms = new Map<string, string>();
  private last?: { text: string; concept: string; match: WordMatch };
  private readonly modifiers: ReadonlySet<string>;
  private readonly abbreviations: ReadonlyMap<string, string[]>;
  /** By stem, the stems of each group of synonyms that has it. */
  private readonly groups = new Map<string, string[][]>();

  constructor(
    private readonly wordings: Wordings,
    { modifiers = [], abbreviations = {}, synonyms = [], lookalikes = [] }: Language,
  ) {
    this.modifiers = new Set(modifiers);
    this.abbreviations = new Map(
      Object.entries(abbreviations).map(([short, long]) => [short, long.split(' ')]),
    );
    for (const group of synonyms) {
      const stems = group.filter((entry) => !/[- ]/.test(entry)).map((entry) => wordOf(entry).stem);
      for (const stem of new Set(stems)) remember(this.groups, stem, () => []).push(stems);
    }
    for (const word of lookalikes) this.groups.delete(wordOf(word).stem);
  }

  /** Whether the text is one of the concept's names or examples. */
  isWordingOf(text: string, concept: string): boolean {
    return this.vocabularyOf(concept).forms.has(this.formOf(text));
  }

  match(text: string, concept: string): WordMatch {
    if (this.last?.text !== text || this.last.concept !== concept)
      this.last = { text, concept, match: this.compare(text, this.vocabularyOf(concept)) };
    return this.last.match;
  }

  /** The text cut into wordings of these concepts, where it is a list with nothing between its items. */
  itemsOf<Own extends Candidate>(text: string, candidates: readonly Own[]): (Own & Finding)[] | undefined {
    const words = this.formOf(text).split(' ');
    const items: (Own & Finding)[] = [];
    for (let start = 0, end = Math.min(words.length - 1, longestItem); start < words.length;) {
      if (end === start) return undefined;
      const item = words.slice(start, end).join(' ');
      const owner = candidates.find(({ concept }) => {
        const known = this.vocabularyOf(concept).forms.get(item);
        return known && (known.name === 'name' || known.repeats > 1);
      });
      if (!owner) end--;
      else {
        items.push({ ...owner, text: item });
        [start, end] = [end, Math.min(words.length, end + longestItem)];
      }
    }
    return items;
  }

  /** Of these names, the one that the text is, or else the longest that says nothing more than the text does. */
  closestOf(text: string, names: readonly string[]): string | undefined {
    const { form, stems } = this.wordsOf(text);
    const within = names.filter((name) => this.wordsOf(name).stems.every((stem) => stems.includes(stem)));
    return (
      within.find((name) => this.formOf(name) === form) ??
      within.sort((a, b) => this.wordsOf(b).stems.length - this.wordsOf(a).stems.length).at(0)
    );
  }

  private compare(text: string, known: Vocabulary): WordMatch {
    const exact = known.forms.get(this.formOf(text));
    const words = exact?.words ?? this.wordsOf(text);
    const names = known.nameCores.filter((own) => own.every((stem) => words.stems.includes(stem)));
    const match: WordMatch = {
      isName: exact?.name === 'name' || (exact?.name === 'acronym' && !/\p{Ll}/u.test(text)),
      repeats: exact?.repeats ?? 0,
      sameWords: known.sameWords.get(exact?.key ?? words.stems.join(' ')) ?? 0,
      hasSameCore: true,
      holdsWording: true,
      hasNameCore: names.some((own) => words.core.every((stem) => own.includes(stem))),
      holdsName: names.length > 0,
      synonyms: 0,
      unexplained: [],
    };
    if (match.sameWords > 0) return match;

    const meant = (stem: string) =>
      known.stems.has(stem)
        ? stem
        : (meantBy(words.words.find((word) => word.stem === stem)!.lower, known) ?? stem);
    const core = words.core.map(meant);
    match.hasSameCore = match.holdsWording = false;
    for (const first of new Set([...core, ...words.stems])) {
      for (const own of known.cores.get(first) ?? []) {
        if (!own.every((stem) => core.includes(stem) || words.stems.includes(stem))) continue;
        match.holdsWording = true;
        match.hasSameCore ||= core.every((stem) => own.includes(stem));
      }
    }
    for (const stem of core) {
      if (known.stems.has(stem)) continue;
      // A word in several groups means them all.
      if (this.groups.get(stem)?.every((group) => group.some((other) => known.stems.has(other))))
        match.synonyms++;
      else match.unexplained.push(stem);
    }
    return match;
  }

  private formOf(text: string): string {
    if (this.forms.size === mostRemembered) this.forms.clear();
    return remember(this.forms, text, () => canonicalForm(text));
  }

  private wordsOf(text: string): Words {
    const form = this.formOf(text);
    const all: Word[] = [];
    for (const word of form.split(' '))
      for (const own of this.abbreviations.get(word) ?? [word]) all.push(wordOf(own));
    const telling = all.filter(({ lower }) => !stopWords.has(lower));
    const words = telling.length > 0 ? telling : all;
    const stems = stemsOf(words);
    const core = words.filter(({ lower }) => !this.modifiers.has(lower));
    return { form, stems, core: core.length % words.length > 0 ? stemsOf(core) : stems, words };
  }

  private vocabularyOf(concept: string): Vocabulary {
    return remember(this.vocabularies, concept, () => {
      const { names, examples } = this.wordings.get(concept) ?? { names: [], examples: [] };
      const known: Vocabulary = {
        forms: new Map(),
        sameWords: new Map(),
        cores: new Map(),
        nameCores: [],
        stems: new Set(),
        words: new Map(),
      };
      // A modifier in the name that is shown is part of the concept: "severe vertigo".
      const named = names.length > 0 ? this.wordsOf(names[0]).stems : [];
      const add = (text: string, count: number) => {
        const entry = remember(known.forms, this.formOf(text), () => {
          const own = this.wordsOf(text);
          const { stems, core, words } = own;
          const key = stems.join(' ');
          const needed = stems.filter((stem) => core.includes(stem) || named.includes(stem));
          if (!known.sameWords.has(key)) remember(known.cores, needed[0], () => []).push(needed);
          for (const word of words) {
            known.stems.add(word.stem);
            remember(known.words, word.lower.slice(0, 2), () => new Set()).add(word);
          }
          return { name: undefined, repeats: 0, key, needed, words: own };
        });
        known.sameWords.set(entry.key, (known.sameWords.get(entry.key) ?? 0) + count);
        return entry;
      };
      for (const name of names) {
        const entry = add(name, 1);
        known.nameCores.push(entry.needed);
        entry.name = /^[A-Z]{1,4}$/.test(name) ? (entry.name ?? 'acronym') : 'name';
      }
      for (const [phrase, count] of examples) add(phrase, count).repeats += count;
      return known;
    });
  }
}

function stemsOf(words: readonly Word[]): string[] {
  return words.length === 1 ? [words[0].stem] : [...new Set(words.map(({ stem }) => stem))].sort();
}

/** The stem of a known word of which this is a misspelling. */
function meantBy(word: string, { words }: Vocabulary): string | undefined {
  if (word.length < shortestMisspelt || /\d/.test(word)) return undefined;
  for (const known of words.get(word.slice(0, 2)) ?? []) if (isSlipFor(word, known.lower)) return known.stem;
  return undefined;
}

/**
 * Vowels changed, letters doubled, a letter added or left out, or two swapped. A changed consonant is no slip, nor is
 * a change at the start: "dysphasia", "microcytosis" and "afebrile" are other words than their near neighbours.
 */
function isSlipFor(word: string, known: string): boolean {
  if (known.length < shortestMisspelt) return false;
  const sounds = (text: string) => text.replace(/[aeiouy]+/g, 'a').replace(/(.)\1/g, '$1');
  if (sounds(word) === sounds(known)) return true;
  let same = 0;
  while (word[same] === known[same] && same < word.length) same++;
  const [a, b] = [word.slice(same), known.slice(same)];
  return a.slice(1) === b || b.slice(1) === a || a === b.slice(1, 2) + b.slice(0, 1) + b.slice(2);
}
