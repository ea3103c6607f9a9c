import type { Corpus, Vocabulary } from './corpus.js';
import type { OptionPath } from './errors.js';
import type { EventBatch } from './event-batches.js';
import type { Gate } from './gate.js';
import type { Counting, Graph, Recounting } from './graph.js';
import type { Log } from './log.js';

/** Gives at least bags or counts, and reads nothing until asked. */
export interface ConceptSource extends Partial<
  GivesBags & GivesCounts & GivesPatients & GivesNames & Shareable
> {
  /** The concepts that training sees, and their mentions. Left out, the runner takes the corpus's or the graph's. */
  vocabulary?: () => Promise<Vocabulary>;
  /** The fewest patients that it lets a concept have. */
  minPatients?: number;
  /** Left out, the runner works it out from the corpus or the graph. */
  summary?: () => Promise<SourceSummary>;
  report?(): Promise<DataReport>;
  /** The codes for which a GEM left a choice, or had no target, with the commonest first. Not gated, and never stored. */
  gemChoices?(): Promise<GemChoice[]>;
  /** Ends whatever it started, such as a process. Called when the run ends, however it ends. */
  close?(): Promise<void>;
}

/** What a source may be able to give. A plugin asks for one with `requireCapability`. */
export interface Capabilities {
  bags: GivesBags;
  counts: GivesCounts;
  patients: GivesPatients;
  names: GivesNames;
  sharing: Shareable;
}

export interface GivesBags {
  corpus: () => Promise<Corpus>;
}

export interface GivesCounts {
  /** Left out, the runner counts the corpus. */
  graph: (counting: Counting) => Promise<Graph>;
  /** `graph` after the passes, from a source whose bags cannot come to this machine. */
  recount?: (counting: Counting, recounting: Recounting) => Promise<Graph>;
  /** Distinct patients for each pair, from a source whose `graph` weighs them. */
  patientsPerPair?: () => Promise<Graph>;
}

export interface GivesPatients {
  /**
   * Every patient's events, held out or not, before `minPatients` and `until`. A source that ignores the query has
   * it applied by the runner, and should then give its patients in a random order.
   */
  events: (query?: EventQuery) => AsyncIterable<PatientEvents>;
  /** The same in typed arrays, which last until the next are asked for. Left out, the runner makes them of `events`. */
  eventBatches?: (query?: EventQuery) => AsyncIterable<EventBatch>;
  /** The distinct rows of a table about its patients, by patient and day, with ids and dates read as its own are. */
  patientRows?(table: PatientTable, log: Log, option?: OptionPath): AsyncIterable<PatientRow>;
  /** What the records say of the patients themselves, held out or not. One of whom they say nothing is left out. */
  people?: () => AsyncIterable<Person>;
  /** Whether it keeps some patients from all that is learnt. */
  holdsOut?: boolean;
  /** Training sees only what was known before this day, counted from 1970-01-01. */
  until?: number;
}

export interface GivesNames {
  /** Names for the source's concepts, by key. One taken from the records must pass its own gate, and this one. */
  labels(gate?: Gate): Promise<ReadonlyMap<string, string>>;
  /** Every name that its dictionaries have in these systems. The answer must not depend on the records. */
  codeBook?: (systems: readonly string[]) => Promise<ReadonlyMap<string, string>>;
}

export interface Shareable {
  /** What one bag spans, spelled one way only so that sites can compare: `1 month`, `7 days`, `all`, `encounter`. */
  interval: string;
  /** The keys that each recoded code became, if it passes the gate, so that sites can compare. */
  recoding?(gate: Gate): Promise<Record<string, string>>;
  /** Distinct patients for each concept of `graph`, in the order of its keys. Left out, the corpus is counted. */
  patientsPerConcept?: () => Promise<Float64Array>;
}

export interface GemChoice {
  key: string;
  /** One of several alternatives, their ancestor, or the code as it was. */
  reading: 'chosen' | 'ancestor' | 'kept';
  /** The keys that it became. */
  targets: string[];
  patients: number;
}

export interface EventQuery {
  /** Only these. */
  patients?: ReadonlySet<string>;
  /** The most patients of each side: a fair sample, and the same one each time. */
  limits?: { training?: number; heldOut?: number };
}

export interface PatientEvents {
  patient: string;
  heldOut?: boolean;
  events: PatientEvent[];
}

export interface PatientEvent {
  concept: string;
  /** From 1970-01-01, or null in an undated table. */
  day: number | null;
  /** The first day on which it was on record, or null where that cannot be told. */
  knownAt: number | null;
  /** Seconds after midnight on the day `knownAt`, where the records tell. */
  knownTime?: number;
  /** Equal for those of a patient's events that share a bag. Left out, a day is a bag. */
  bag?: number;
}

/** Whatever the records do not say is left out. Days count from 1970-01-01. */
export interface Person {
  /** Spelt as `events` spells it. */
  patient: string;
  /** On the calendar of the patient's events, which some data sets shift. */
  birthYear?: number;
  sex?: 'female' | 'male' | 'other';
  /** When the patient's care would have been recorded, both days included. They may overlap, and come in any order. */
  enrolment?: { first: number; last: number }[];
  deathDay?: number;
}

export interface PatientTable {
  path: string | string[];
  /** The column of ids, or the columns that make one together. */
  patient: string | string[];
  date?: string;
  dateFormat?: string;
  /** Further columns, by the options that name them. */
  cells?: Record<string, string>;
}

export interface PatientRow {
  patient: string;
  /** Days from 1970-01-01, or null where the table has no `date`. */
  day: number | null;
  /** Seconds after midnight, where its date has a time of day. */
  time?: number;
  /** The columns that `cells` names, by its keys: trimmed, and null where empty. */
  cells: Record<string, string | null>;
}

/** Counted after de-duplication and `minPatients`. Null where a source of counts cannot know. */
export interface SourceSummary {
  patients: number | null;
  bags: number | null;
  concepts: number;
  mentions: number | null;
  /** The patients whom it keeps from training. The other totals leave them out. */
  heldOut?: number;
}

/** What a source read and left out. It reaches results.json, all but `dates`, so it holds only totals. */
export interface DataReport {
  /** `leftOut` gives rows by reason. */
  tables: { path: string; rows: number; leftOut: Record<string, number> }[];
  /** `codes` counts filled cells; `leftOut` gives those that were not well formed, by reason. */
  systems: { system: string; codes: number; leftOut: Record<string, number> }[];
  /** Every patient whom the tables name, and those who are neither in training nor held out, by reason. */
  patients?: { read: number; leftOut: Record<string, number> };
  /** ISO days. Dates of care: for the terminal only. */
  dates?: { first: string; last: string };
  bagSizes?: { mean: number; median: number; largest: number; single: number };
  /** What `minPatients` removed. */
  rare?: { system: string; concepts: number; mentions: number; shareOfMentions: number }[];
}
