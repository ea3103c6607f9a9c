import type { Graph } from '@medvec/core';

/** The smallest cell that CMS lets anyone publish. */
export const cmsMinimum = 11;

/** A source's counts of both kinds. The graphs have one vocabulary, and so the same pairs in the same places. */
export interface SiteCounts {
  perBin: Graph;
  perPatient: Graph;
  /** Distinct patients for each concept. */
  patients: Float64Array;
}

/** A total of things left out. It is never a number from 1 to one less than the minimum. */
export type LeftOut = number | `fewer than ${number}`;

/** Whether a pair's patients, and those who have either concept without it, are each none or enough. */
export function isSafePair(both: number, first: number, second: number, minimum: number): boolean {
  const isSafeDifference = (patients: number) => patients === both || patients - both >= minimum;
  return both >= minimum && isSafeDifference(first) && isSafeDifference(second);
}

export function maskTotal(total: number, minimum: number): LeftOut {
  return total > 0 && total < minimum ? `fewer than ${minimum}` : total;
}
