import type { Candidate, NormaliserModel } from './normaliser.js';
import type { Context } from './reader.js';

/** One of several complaints in a phrase, with the words that it was read from. */
export interface Finding extends Candidate {
  text: string;
}

export interface PhraseReading {
  /** What the phrase says, the best first. None where it has no answer, or only denies. */
  candidates: Candidate[];
  /** What the phrase denies. These never stand in `candidates`. */
  negated: Candidate[];
  /** Present only where the phrase holds several complaints: each of them, in its order. */
  findings?: Finding[];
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
}

/** A plugin's model as medvec hands it on. Its `rank` gives the `candidates` of `read`. */
export interface TextReader extends NormaliserModel {
  read(phrases: readonly string[], k: number): Promise<PhraseReading[]>;
  /** The mentions in each text, in order. */
  annotate(texts: readonly string[]): Promise<Mention[][]>;
}
