import type { AttritionStep, Calibration } from './cohorts.js';
import type { Corpus } from './corpus.js';
import type { Embedding } from './embedding.js';
import type { Example, LabelledDocument, Term } from './normaliser.js';
import type { TextReader } from './text-reader.js';

/** One score of one subject. With `queries` or `statistic`, the runner adds intervals and paired differences. */
export interface Measurement {
  metric: string;
  /** One sentence for the report: what it measures, and its range. */
  meaning?: string;
  /** What a subject that does well is good for, such as `finding related codes`. The report's summary advises by it. */
  task?: string;
  value: number;
  /** The number of queries. */
  n: number;
  sd?: number;
  /** For an error or a loss. */
  lowerIsBetter?: boolean;
  /** Where `value` is a mean: its terms. Subjects are paired by id. */
  queries?: { ids: readonly string[]; values: ArrayLike<number> };
  /** Where it is not: the value on a resample of the queries `0` to `n − 1`, the same ones for every subject. */
  statistic?: (indices: Uint32Array) => number;
  /** Where queries go together, as a patient's do: `statistic` is then given a resample of so many clusters. */
  clusters?: number;
  /** How much of the ontology was used, such as `{ concepts: 2837, pairs: 1600 }`. */
  covered?: Record<string, number>;
  /** The metric over whose baseline this one is a lead. The two get the same resamples, so they cannot disagree. */
  leadOf?: string;
  /** Too few candidates to judge by. The runner also sets it below 30 queries. */
  tooSmall?: boolean;
  /** For a prediction: how its cohort came about, and how well its risks agree with what happened. */
  attrition?: AttritionStep[];
  calibration?: Calibration;
}

export type Measurements = Measurement[] | Promise<Measurement[]>;

export interface EmbeddingEvaluator {
  subject?: 'embedding';
  /**
   * The keys that the ontology knows. The runner asks before any training, so that a bad file costs a
   * second, and skips embeddings that have none of them.
   */
  concepts?(): Promise<ReadonlySet<string>>;
  /**
   * Changes the bags of a source. Each subject is then trained again, for this evaluator alone, on what it gives.
   * An embedding that was not trained from bags is skipped.
   */
  alter?(corpus: Corpus): Promise<Corpus>;
  /** Every subject arrives cut to the keys that they all share, in the same order and with the same counts. */
  evaluate(embedding: Embedding): Measurements;
  /** What methods that need no vectors get on these keys, by name. The runner adds `random` unless it is given. */
  baselines?(keys: readonly string[]): Promise<Record<string, Measurement[]>>;
  /** One group's name for each key, by which the report can colour its map. */
  groups?(): Promise<ReadonlyMap<string, string>>;
}

/** A fitted model, with the examples that it has seen and those held out from it. */
export interface NormaliserTrial {
  model: TextReader;
  /** The documents that `test` was marked in, if it came from any. */
  documents?: readonly LabelledDocument[];
  train: readonly Example[];
  test: readonly Example[];
  terminology?: readonly Term[];
}

export interface NormaliserEvaluator {
  subject: 'normaliser';
  evaluate(trial: NormaliserTrial): Measurements;
  /** What methods that need no model get on the same trial, by name. */
  baselines?(trial: NormaliserTrial): Record<string, Measurement[]> | Promise<Record<string, Measurement[]>>;
}

export type Evaluator = EmbeddingEvaluator | NormaliserEvaluator;
