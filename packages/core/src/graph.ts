import type { Vocabulary } from './corpus.js';

/**
 * A symmetric matrix of counts in compressed rows: both triangles, no diagonal, columns ascending.
 * Row `a` lies at `rowStarts[a]` up to `rowStarts[a + 1]` in `columns` and `counts`.
 */
export interface Graph {
  vocabulary: Vocabulary;
  rowStarts: Uint32Array;
  columns: Uint32Array;
  counts: Float64Array;
}

/** How bags become counts. A source that holds counts already gives the nearest kind that it has. */
export interface Counting {
  /** A pair counts once for each bag that holds both, or at most once a patient. */
  per: 'bin' | 'patient';
  /** Weighs a bag's pairs by 1 / (size − 1), so that each mention counts once in all. Per bin only. */
  balanced?: boolean;
  /** In sequences, how far apart two concepts may stand. Bags ignore it. */
  window?: number;
  /** Pairs that fewer distinct patients have are left out, where the source can tell. By default 1. */
  minPairPatients?: number;
}

/**
 * How counts are refined by reading the bags again. In a pass, each mention of `a` has a count of 1, which is divided
 * among the others of its bag in proportion to `c[a,b] / r[b]^frequencyExponent`, where r is the sums of the rows.
 * A pair's new count is the mean of its two directions. Pairs with `c[a,b] < r[a] · r[b] / Σ r` are then dropped.
 */
export interface Recounting {
  passes: number;
  frequencyExponent: number;
}

/** What comes of counting a source's bags by patient, and then running the passes. */
export interface RecountedBags {
  graph: Graph;
  /** For each of its entries, the distinct patients who have the pair. */
  patients: Uint32Array;
  /** The number of pairs before the passes. */
  pairs: number;
  /** The distinct patients of every pair that has more than a small cell's, whether or not the passes kept it. */
  common: Graph;
}
