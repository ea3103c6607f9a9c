import { canonicalWords, remember, stopWords, wordsOf } from '@medvec/sdk/unstable';
import { stemmer } from 'stemmer';
import type { LanguageModel } from './language-model.js';
import { Speller } from './speller.js';

/** All that lexical normalisation needs, in a form that can be saved. */
export interface LexicalRules {
  /** Whether signs, numerals, accents and Greek letters are written one way. */
  canonical: boolean;
  /** From words joined by spaces, to the words that replace them. */
  mappings: Map<string, string[]>;
  /** Absent where spelling is left alone. */
  languageModels?: LanguageModel[];
  stopWords: boolean;
  stem: boolean;
}

const mostStemsKept = 200_000;

/** Lexical normalisation: mappings, then spelling, then stop words, then stems. */
export class Lexicon {
  private readonly stems = new Map<string, string>();
  private readonly speller: Speller | undefined;
  /** For each word that begins a mapping, the most words in one. */
  private readonly reach = new Map<string, number>();

  /** @param vocabulary The words that count as rightly spelled. */
  constructor(
    private readonly rules: LexicalRules,
    vocabulary: readonly string[] = [],
  ) {
    this.speller = rules.languageModels && new Speller(vocabulary, rules.languageModels);
    for (const from of rules.mappings.keys()) {
      const words = from.split(' ');
      this.reach.set(words[0], Math.max(words.length, this.reach.get(words[0]) ?? 0));
    }
  }

  normalise(phrase: string): string[] {
    return this.words(phrase).map((word) => this.stem(word));
  }

  /** All but the stemming. */
  words(phrase: string): string[] {
    const expanded = this.expand(phrase);
    const words = this.speller?.correct(expanded) ?? expanded;
    const kept = this.rules.stopWords ? words.filter((word) => !stopWords.has(word)) : words;
    return kept.length > 0 ? kept : words;
  }

  /** The words of a phrase after the mappings alone. The longest mapping wins, and its result is final. */
  expand(phrase: string): string[] {
    const words = this.rules.canonical ? canonicalWords(phrase) : wordsOf(phrase);
    const expanded: string[] = [];
    for (let at = 0; at < words.length;) {
      const mapped = (length: number) => this.rules.mappings.get(words.slice(at, at + length).join(' '));
      let length = this.reach.get(words[at]) ?? 0;
      while (length > 0 && !mapped(length)) length--;
      expanded.push(...(length > 0 ? mapped(length)! : [words[at]]));
      at += Math.max(1, length);
    }
    return expanded;
  }

  stem(word: string): string {
    if (!this.rules.stem) return word;
    if (this.stems.size > mostStemsKept) this.stems.clear();
    return remember(this.stems, word, () => stemmer(word));
  }
}
