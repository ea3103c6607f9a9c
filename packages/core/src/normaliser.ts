import type { Language } from './reader.js';

/** A phrase and the concept that it means. */
export interface Example {
  phrase: string;
  concept: string;
  /** Other concepts that are right too. In training and validation, each has a row of its own as well. */
  alternatives?: readonly string[];
}

/** One name of a concept. A concept may have several; the first is shown. */
export interface Term {
  concept: string;
  name: string;
}

/** A text with all its mentions marked. One with several concepts is there once for each. */
export interface LabelledDocument {
  text: string;
  mentions: readonly { start: number; end: number; concept: string }[];
}

export interface NormaliserData {
  examples: readonly Example[];
  /** Held-out examples, for choosing settings and calibrating. May be empty. */
  validation: readonly Example[];
  terminology: readonly Term[];
  /** The documents that the examples were marked in, if they came from any. */
  documents?: readonly LabelledDocument[];
  /** The words that the normaliser's reader knows. Where it is left out, the built-in models take English. */
  language?: Language;
}

export interface Candidate {
  concept: string;
  name: string;
  probability: number;
  /** With MedDRA: the lowest-level term that the phrase matched. `concept` is its preferred term. */
  term?: Term;
  /** With MedDRA: the preferred term's primary system organ class. */
  organClass?: Term;
}

export interface NormaliserModel {
  /** False where there were no examples to check the probabilities against. */
  calibrated: boolean;
  /** Whether training phrases could be read back from the saved model. */
  holdsPhrases: boolean;
  /** The name shown for each concept that it can answer with. */
  names?: ReadonlyMap<string, string>;
  /** The best `k` candidates for each phrase, the likeliest first. None where it has no answer. */
  rank(phrases: readonly string[], k: number): Promise<Candidate[][]>;
  /**
   * The same model, had it been given only these of its examples, and no name of the `absent` concepts. medvec asks
   * this of a model that it has just fitted, to measure it. One that has no quicker way is fitted again.
   */
  refit?(examples: readonly Example[], absent: ReadonlySet<string>): Promise<Pick<NormaliserModel, 'rank'>>;
  /** Writes all that `load` needs into an empty folder. */
  save(folder: string): Promise<void>;
}

export interface Normaliser {
  fit(data: NormaliserData): Promise<NormaliserModel>;
  load(folder: string): Promise<NormaliserModel>;
}
