import type { Corpus } from './corpus.js';
import type { Gate } from './gate.js';
import type { Counting, Graph } from './graph.js';

/** Offers at least one of `corpus` and `graph`, and reads nothing until asked. */
export interface ConceptSource {
  corpus?: () => Promise<Corpus>;
  /** Left out, the runner counts the corpus. */
  graph?: (counting: Counting) => Promise<Graph>;
  /** Every patient's events, before `minPatients`. */
  events?: () => AsyncIterable<PatientEvents>;
  /** Names for the source's concepts, by key. One taken from the records must pass its own gate, and this one. */
  labels?(gate?: Gate): Promise<ReadonlyMap<string, string>>;
  /** Every name that its dictionaries have in these systems. The answer must not depend on the records. */
  codeBook?: (systems: readonly string[]) => Promise<ReadonlyMap<string, string>>;
  /** The fewest patients that it lets a concept have. */
  minPatients?: number;
  /** Left out, the runner works it out from the corpus or the graph. */
  summary?(): Promise<SourceSummary>;
  report?(): Promise<DataReport>;
  /** What one bag spans, spelled one way only so that sites can compare: `1 month`, `7 days`, `all`, `encounter`. */
  interval?: string;
  /** What it chose for each code that could be recoded in several ways and passes the gate, so that sites can compare. */
  recoding?(gate: Gate): Promise<Record<string, string>>;
  /** Distinct patients for each concept of `graph`, in the order of its keys. Left out, the corpus is counted. */
  patientsPerConcept?(): Promise<Float64Array>;
  /** Ends whatever it started, such as a process. Called when the run ends, however it ends. */
  close?(): Promise<void>;
}

export interface PatientEvents {
  patient: string;
  /**
   * `day` counts from 1970-01-01, and is null in an undated table. `knownAt` is the first day on which the
   * event was on record, and is null where that cannot be told.
   */
  events: { concept: string; day: number | null; knownAt: number | null }[];
}

/** Counted after de-duplication and `minPatients`. Null where a source of counts cannot know. */
export interface SourceSummary {
  patients: number | null;
  bags: number | null;
  concepts: number;
  mentions: number | null;
}

/** What a source read and left out. It reaches results.json, all but `dates`, so it holds only totals. */
export interface DataReport {
  /** `leftOut` gives rows by reason. */
  tables: { path: string; rows: number; leftOut: Record<string, number> }[];
  /** `codes` counts filled cells; `leftOut` gives those that were not well formed, by reason. */
  systems: { system: string; codes: number; leftOut: Record<string, number> }[];
  /** ISO days. Dates of care: for the terminal only. */
  dates?: { first: string; last: string };
  bagSizes?: { mean: number; median: number; largest: number; single: number };
  /** What `minPatients` removed. */
  rare?: { system: string; concepts: number; mentions: number; shareOfMentions: number }[];
}
