import type { Corpus } from './corpus.js';
import type { Embedding } from './embedding.js';
import type { Counting, Graph, RecountedBags, Recounting } from './graph.js';
import type { SourceSummary } from './source.js';

/** What a code book knows. A trainer that has seen either has an advantage on groups that were drawn from it. */
export type Knowledge = 'names' | 'hierarchy';

/** A source as a trainer sees it. Results are shared between trainers, which must not change them. */
export interface WeightedSource {
  name: string;
  /** 1 unless the config says otherwise. */
  weight: number;
  /** The fewest patients that it lets a concept have, where it says. */
  minPatients?: number;
  /** Absent where the source holds only counts. */
  corpus?: () => Promise<Corpus>;
  graph: (counting: Counting) => Promise<Graph>;
  /** `graph` after the passes, where the source runs them itself. */
  recount?: (counting: Counting, recounting: Recounting) => Promise<Graph>;
  /** As `recount` by patient, where `graph` is only what its bags give. It is quicker than asking for the graph. */
  recountBags?: (counting: Counting, recounting: Recounting) => Promise<RecountedBags>;
  /** What chance is judged by. With none of these and no corpus, the counts of `graph` are all that is known. */
  summary?: () => Promise<SourceSummary>;
  /** Distinct patients for each concept of `graph`, in the order of its keys. */
  patientsPerConcept?: () => Promise<Float64Array>;
  /** Distinct patients for each pair, where `graph` weighs them. */
  patientsPerPair?: () => Promise<Graph>;
  /** Its concepts' names, from the experiment's `labels` or else its own. Only for a trainer that `sees` names. */
  labels?: () => Promise<ReadonlyMap<string, string>>;
  /** As `labels`, for every code of these systems that has a name, whether or not any patient has it. */
  codeBook?: (systems: readonly string[]) => Promise<ReadonlyMap<string, string>>;
}

export interface TrainedEmbedding extends Embedding {
  /** The mean loss of each epoch or block of samples. */
  loss?: number[];
}

export interface Trainer {
  train(sources: WeightedSource[]): TrainedEmbedding | Promise<TrainedEmbedding>;
  /** Roughly the most bytes that `train` would hold at once. */
  memory?(sources: WeightedSource[]): Promise<number>;
}
