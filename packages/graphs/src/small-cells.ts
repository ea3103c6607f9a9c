import type { Graph } from '@medvec/core';

/** A source's counts of both kinds. The graphs have one vocabulary, and so the same pairs in the same places. */
export interface SiteCounts {
  perBin: Graph;
  perPatient: Graph;
  /** Distinct patients for each concept. */
  patients: Float64Array;
}

/** Whether a pair's patients, and those who have either concept without it, are each none or enough. */
export function isSafePair(both: number, first: number, second: number, minimum: number): boolean {
  const isSafeDifference = (patients: number) => patients === both || patients - both >= minimum;
  return both >= minimum && isSafeDifference(first) && isSafeDifference(second);
}
