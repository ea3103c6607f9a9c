import type { Candidate, NormaliserModel } from './normaliser.js';
import type { Context } from './reader.js';

/** One of several complaints in a phrase, with the words that it was read from. */
export interface Finding extends Candidate {
  text: string;
}

/** What a reader makes of a phrase. */
export interface PhraseChoice {
  /** What the phrase says, the best first. None where it has no answer, or only denies. */
  candidates: Candidate[];
  /** What the phrase denies, with the words that each was read from, if known. These never stand in `candidates`. */
  negated: (Candidate | Finding)[];
  /** Each complaint, in its order. Where this is left out, the best candidate answers for the whole phrase. */
  findings?: Finding[];
  /** The parts of the phrase that got no concept. */
  uncoded?: string[];
}

export interface PhraseReading extends PhraseChoice {
  /** `auto` can be taken as it is. With `review` the candidates are suggestions, and `none` has no candidates. */
  status: 'auto' | 'review' | 'none';
  negated: Candidate[];
  /** Present only where the phrase holds several complaints. */
  findings?: Finding[];
  uncoded: string[];
  /** Present where the answer is one of the `overrides`. */
  overridden?: true;
}

/** A concept that a text names. */
export interface Mention extends Context {
  /** `text` is the document's `slice(start, end)`. */
  start: number;
  end: number;
  text: string;
  concept: string;
  name: string;
  probability: number;
  /** The heading that it stands under, as written. */
  section: string | null;
}

/** A plugin's model as medvec hands it on. Its `rank` gives the `candidates` of `read`. */
export interface TextReader extends NormaliserModel {
  read(phrases: readonly string[], k: number): Promise<PhraseReading[]>;
  /** The mentions in each text, in order. */
  annotate(texts: readonly string[]): Promise<Mention[][]>;
}
