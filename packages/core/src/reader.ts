import type { Candidate } from './normaliser.js';
import type { PhraseChoice } from './text-reader.js';

/** What the words around a finding say of it. */
export interface Context {
  /** "No fever". */
  negated: boolean;
  /** "History of asthma". */
  past: boolean;
  /** "Return if there is any bleeding". */
  hypothetical: boolean;
  /** "Her mother had breast cancer". */
  someoneElse: boolean;
  /** "Possible pneumonia". */
  uncertain: boolean;
}

/** A stretch of text that says one thing: the text's `slice(start, end)`. A context that is left out does not hold. */
export interface ReaderFinding extends Partial<Context> {
  start: number;
  end: number;
  /** In a note, the heading that it stands under, as written. */
  section?: string;
  /**
   * What the model is to rank in place of those words. In a phrase, `choose` may ask for any; else the first counts.
   * In a note, they mark a finding that is not written as a name, and the likeliest answer to any of them counts.
   */
  wordings?: readonly string[];
}

/** All that knows a language. One reader serves both the phrases and the notes of a normaliser. */
export interface Reader<Found extends ReaderFinding = ReaderFinding> {
  /**
   * The findings of a text, in order. In a phrase, the model codes each. In a note, a name takes the context of the
   * finding that it lies in, and is no mention if it lies in none.
   * @param note Only for a note: its sentences, with the names that were found in them.
   */
  read(text: string, note?: readonly NoteSentence[]): Found[];
  /** Answers a phrase from what the model made of its findings, where each finding's best candidate would not do. */
  choose?(phrase: string, findings: Found[], evidence: PhraseEvidence): PhraseChoice;
  language?: Language;
}

export interface PhraseEvidence {
  /** The model's candidates for the phrase, or for a wording of one of its findings. */
  ranked: (text: string) => Candidate[];
  wordings: Wordings;
}

/** The words of a language that models and the search for names use. All are in lower case. */
export interface Language {
  /** From a short form, with spaces between its words, to the long one. */
  abbreviations?: Readonly<Record<string, string>>;
  /** Groups of words for one thing. An entry that ends in a hyphen is a root, such as `hepat-`. */
  synonyms?: readonly (readonly string[])[];
  /** Words that share a stem or a root with a synonym, and have nothing to do with it. */
  lookalikes?: readonly string[];
  /** They join the items of a list. */
  conjunctions?: readonly string[];
  /** They leave a complaint what it is: "severe", "constant". Any other word must be one that its concept knows. */
  modifiers?: readonly string[];
  /** Alone they name nothing, whatever a terminology lists, unless they are written as acronyms. */
  ordinaryWords?: readonly string[];
  /** They say what kind of thing a name is, and alone they name none. */
  genericWords?: readonly string[];
  /** With one of these in a name, its order is part of its meaning: "left to right shunt". */
  orderWords?: readonly string[];
}

/** By concept, all the ways in which it was put to a model. */
export type Wordings = Map<string, ConceptWordings>;

export interface ConceptWordings {
  /** The one that is shown comes first. */
  names: string[];
  /** Each distinct phrase, with how often it was given. */
  examples: [phrase: string, count: number][];
}

export interface NoteSentence {
  written: readonly TextToken[];
  /** The same, with the abbreviations that the note defines spelt out. */
  tokens: readonly TextToken[];
  /** Where names lie among `tokens`, in order. `concept` is absent where the model has yet to tell it. */
  names: readonly (TokenSpan & { concept?: string })[];
}

/** The tokens from `first` up to, but not including, `last`. */
export interface TokenSpan {
  first: number;
  last: number;
}

export interface TextToken {
  word: Word;
  /** Offsets in the text, as `slice` takes them. */
  start: number;
  end: number;
  /** The line before it is too short to have been wrapped, so it starts an item of a list. */
  followsShortLine?: boolean;
}

/** A word or a mark, and the looser forms by which it is matched. */
export interface Word {
  /** As written. */
  text: string;
  /** In lower case, without accents or apostrophes. Triggers are matched by this. */
  lower: string;
  /** The same for a singular and its plural, for British and American spelling, and for `II` and `2`. */
  form: string;
  /** The same for a verb's inflections too. */
  lemma: string;
  /** The same for a noun and its adjective too, which is safe only beside other words. */
  stem: string;
  /** Of the stem. */
  hash: number;
  kind: 'content' | 'function' | 'mark';
}
