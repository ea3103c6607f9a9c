/** The most candidates that a built-in model gives for a phrase. */
export const mostCandidates = 50;

/** The concepts worth weighing for a phrase. Empty where the model has no answer. */
export interface Shortlist {
  concepts: number[];
  /** What speaks for each concept: the same few numbers for each, one concept after another. */
  evidence: ArrayLike<number>;
  /** How like the phrase the nearest known text is, from 0 to 1. */
  similarity?: number;
}

/** The positions of the highest positive scores, the highest first. Ties go to the lower position. */
export function highest(all: Float32Array): number[] {
  const best: number[] = [];
  for (let position = 0, floor = 0; position < all.length; position++) {
    const score = all[position];
    if (!(score > floor)) continue;
    let at = Math.min(best.length, mostCandidates - 1);
    for (; at > 0 && all[best[at - 1]] < score; at--) best[at] = best[at - 1];
    best[at] = position;
    if (best.length === mostCandidates) floor = all[best[mostCandidates - 1]];
  }
  return best;
}
