import type { AttritionStep, Calibration } from './cohorts.js';
import type { MessagePart } from './message.js';
import type { DataReport, SourceSummary } from './source.js';
import type { Knowledge } from './trainer.js';

/** A 95% bootstrap interval over queries, or null where the evaluator gave nothing to resample. */
export type Interval = [low: number, high: number] | null;

export interface Score {
  subject: string;
  evaluator: string;
  metric: string;
  /** As the evaluator's measurement gave them. */
  meaning?: string;
  task?: string;
  value: number;
  /** The number of queries. */
  n: number;
  interval: Interval;
  sd?: number;
  covered?: Record<string, number>;
  lowerIsBetter?: boolean;
  /** Too few queries or candidates to judge by. */
  tooSmall: boolean;
  /** What `random` vectors get on the same queries, and any baseline of the evaluator's own. */
  baselines: Record<string, number>;
  /** The score minus each baseline's that had the same queries. */
  leads?: Record<string, Pick<Difference, 'value' | 'interval'>>;
  /** For a prediction: who was left out of the cohort, and how well the risks match what happened. */
  attrition?: AttritionStep[];
  calibration?: Calibration;
}

/** `a` minus `b` on the same queries. `a` is the one that did better. */
export interface Difference {
  evaluator: string;
  metric: string;
  a: string;
  b: string;
  value: number;
  interval: NonNullable<Interval>;
}

export interface StageRecord {
  /** A hash of the stage's options, inputs, seed and code. */
  fingerprint: string;
  /** How long the stage took when it ran. */
  seconds: number;
  /** Whether this run took it from an earlier one. */
  reused: boolean;
}

export interface EmbeddingRecord extends StageRecord {
  concepts: number;
  dimensions: number;
  seed: number;
  loss?: number[];
  /** What its trainer, or that of the embedding it was made from, knew besides the records. */
  seen?: readonly Knowledge[];
  /** For a mapped embedding: how many of the original's keys had a target. */
  mapped?: { keys: number; of: number };
  aligned?: Alignment;
}

/** How well an embedding was rotated into another's space, on shared keys that were held out of the fit. */
export interface Alignment {
  shared: number;
  heldOut: number;
  /** The mean cosine of a key's two vectors. */
  cosine: number;
  /** The share whose own vector in the other space is among the 10 nearest of the shared keys. */
  top10: number;
}

export interface NormaliserRecord extends StageRecord {
  calibrated: boolean;
  holdsPhrases: boolean;
  /** The commonest wrong answers on the test set, by the concepts' names. */
  confusions: { expected: string; answered: string; count: number }[];
  /** At each threshold, the share of the test phrases that get an answer, and the share of those that are right. */
  thresholds?: { threshold: number; coverage: number; accuracy: number }[];
}

export interface EvaluatorRecord extends StageRecord {
  subjects: string[];
  /** Embeddings that have none of the ontology's keys. */
  skipped: string[];
  /** The keys that the subjects share, and how many of them the ontology knows. */
  coverage?: { shared: number; known: number };
}

export interface Warning {
  stage: string;
  message: string;
  /** The same with its totals as values, unless it was given as plain text. */
  parts?: readonly MessagePart[];
}

/** results.json. Its text has passed the gate. Its totals are exact, and the report masks and rounds them. */
export interface Results {
  formatVersion: 3;
  versions: { medvec: string; node: string };
  seed: number;
  /** When the run began, in ISO form. */
  started: string;
  seconds: number;
  /** Each path as the config spells it, with one hash for all the files that it stands for. */
  inputs: { path: string; sha256: string }[];
  sources: Record<string, SourceSummary>;
  data: Record<string, Omit<DataReport, 'dates'>>;
  embeddings: Record<string, EmbeddingRecord>;
  normalisers: Record<string, NormaliserRecord>;
  evaluators: Record<string, EvaluatorRecord>;
  scores: Score[];
  differences: Difference[];
  warnings: Warning[];
}
