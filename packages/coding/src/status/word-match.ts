import { remember, type Candidate, type Finding, type Language, type Wordings } from '@medvec/sdk';
import { canonicalWords, stopWords, wordOf } from '@medvec/sdk/text';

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
  /** By stem, a spelling. */
  spellings: Map<string, string>;
}

interface Vocabulary {
  all: Words[];
  names: Set<string>;
  /** The names that are written only in capitals. In lower case such a one may be a word: "all". */
  acronyms: Set<string>;
  repeats: Map<string, number>;
  sameWords: Map<string, number>;
  /** The stems of the name that is shown. A modifier among them is part of the concept: "severe vertigo". */
  named: string[];
  stems: Set<string>;
  spellings: Set<string>;
}

const mostRemembered = 100_000;
const longestItem = 3;
const shortestMisspelt = 5;

/** Compares phrases with concepts word by word. A concept's wordings are read when it is first asked about. */
export class WordMatcher {
  private readonly vocabularies = new Map<string, Vocabulary>();
  private readonly texts = new Map<string, Words>();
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
    const { names, repeats } = this.vocabularyOf(concept);
    const { form } = this.wordsOf(text);
    return names.has(form) || repeats.has(form);
  }

  match(text: string, concept: string): WordMatch {
    const words = this.wordsOf(text);
    const known = this.vocabularyOf(concept);
    const exact = {
      isName: known.names.has(words.form) && (!known.acronyms.has(words.form) || !/\p{Ll}/u.test(text)),
      repeats: known.repeats.get(words.form) ?? 0,
    };
    const sameWords = known.sameWords.get(words.stems.join(' ')) ?? 0;
    if (sameWords > 0)
      return { ...exact, sameWords, hasSameCore: true, holdsWording: true, synonyms: 0, unexplained: [] };

    const core = words.core.map((stem) =>
      known.stems.has(stem) ? stem : (meantBy(words.spellings.get(stem)!, known) ?? stem),
    );
    const within = known.all.filter(
      (own) =>
        own.core.every((stem) => core.includes(stem)) &&
        own.stems.every(
          (stem) => own.core.includes(stem) || !known.named.includes(stem) || words.stems.includes(stem),
        ),
    );
    const others = core.filter((stem) => !known.stems.has(stem));
    // A word in several groups means them all.
    const unexplained = others.filter(
      (stem) => !this.groups.get(stem)?.every((group) => group.some((other) => known.stems.has(other))),
    );
    return {
      ...exact,
      sameWords,
      hasSameCore: within.some((own) => core.every((stem) => own.core.includes(stem))),
      holdsWording: within.length > 0,
      synonyms: others.length - unexplained.length,
      unexplained,
    };
  }

  /** The text cut into wordings of these concepts, where it is a list with nothing between its items. */
  itemsOf<Own extends Candidate>(text: string, candidates: readonly Own[]): (Own & Finding)[] | undefined {
    const words = this.wordsOf(text).form.split(' ');
    const items: (Own & Finding)[] = [];
    for (let start = 0, end = Math.min(words.length - 1, longestItem); start < words.length;) {
      if (end === start) return undefined;
      const item = words.slice(start, end).join(' ');
      const owner = candidates.find(({ concept }) => {
        const { names, repeats } = this.vocabularyOf(concept);
        return names.has(item) || repeats.get(item)! > 1;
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
      within.find((name) => this.wordsOf(name).form === form) ??
      within.sort((a, b) => this.wordsOf(b).stems.length - this.wordsOf(a).stems.length).at(0)
    );
  }

  private wordsOf(text: string): Words {
    if (this.texts.size === mostRemembered) this.texts.clear();
    return remember(this.texts, text, () => {
      const all = canonicalWords(text);
      const telling = all
        .flatMap((word) => this.abbreviations.get(word) ?? word)
        .filter((word) => !stopWords.has(word));
      const spellings = new Map(
        (telling.length > 0 ? telling : all).map((word) => [wordOf(word).stem, word]),
      );
      const stems = [...spellings.keys()].sort();
      const core = stems.filter((stem) => !this.modifiers.has(spellings.get(stem)!));
      return { form: all.join(' '), stems, core: core.length > 0 ? core : stems, spellings };
    });
  }

  private vocabularyOf(concept: string): Vocabulary {
    return remember(this.vocabularies, concept, () => {
      const { names, examples } = this.wordings.get(concept) ?? { names: [], examples: [] };
      const all = [...names, ...examples.map(([text]) => text)].map((text) => this.wordsOf(text));
      const repeats = new Map<string, number>();
      const sameWords = new Map<string, number>();
      all.forEach(({ form, stems }, at) => {
        const [key, count] = [stems.join(' '), examples[at - names.length]?.[1]];
        if (count) repeats.set(form, (repeats.get(form) ?? 0) + count);
        sameWords.set(key, (sameWords.get(key) ?? 0) + (count ?? 1));
      });
      return {
        all,
        names: new Set(all.slice(0, names.length).map(({ form }) => form)),
        acronyms: new Set(names.flatMap((name, at) => (/^[A-Z]{1,4}$/.test(name) ? all[at].form : []))),
        repeats,
        sameWords,
        named: names.length > 0 ? all[0].stems : [],
        stems: new Set(all.flatMap(({ stems }) => stems)),
        spellings: new Set(all.flatMap(({ spellings }) => [...spellings.values()])),
      };
    });
  }
}

/** The stem of a known word of which this is a misspelling. */
function meantBy(word: string, { spellings }: Vocabulary): string | undefined {
  if (word.length < shortestMisspelt || /\d/.test(word)) return undefined;
  for (const known of spellings) if (isSlipFor(word, known)) return wordOf(known).stem;
  return undefined;
}

/**
 * Vowels changed, letters doubled, a letter added or left out, or two swapped. A changed consonant is no slip, nor is
 * a change at the start: "dysphasia", "microcytosis" and "afebrile" are other words than their near neighbours.
 */
function isSlipFor(word: string, known: string): boolean {
  if (known.length < shortestMisspelt || !word.startsWith(known.slice(0, 2))) return false;
  const sounds = (text: string) => text.replace(/[aeiouy]+/g, 'a').replace(/(.)\1/g, '$1');
  if (sounds(word) === sounds(known)) return true;
  let same = 0;
  while (word[same] === known[same] && same < word.length) same++;
  const [a, b] = [word.slice(same), known.slice(same)];
  return a.slice(1) === b || b.slice(1) === a || a === b.slice(1, 2) + b.slice(0, 1) + b.slice(2);
}
