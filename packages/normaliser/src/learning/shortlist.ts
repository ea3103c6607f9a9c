/** The most candidates that a built-in model gives for a phrase. */
export const mostCandidates = 50;

/** The best-scoring concepts for a phrase, the best first. Empty where the model has no answer. */
export interface Shortlist {
  concepts: number[];
  scores: number[];
}

/** Only scores above `floor` count. Ties go to the lower number. */
export function shortlistOf(all: Float32Array | Float64Array, floor = -Infinity): Shortlist {
  const concepts: number[] = [];
  const scores: number[] = [];
  for (let concept = 0; concept < all.length; concept++) {
    const score = all[concept];
    if (!(score > floor)) continue;
    let at = Math.min(scores.length, mostCandidates - 1);
    for (; at > 0 && scores[at - 1] < score; at--) {
      scores[at] = scores[at - 1];
      concepts[at] = concepts[at - 1];
    }
    scores[at] = score;
    concepts[at] = concept;
    if (scores.length === mostCandidates) floor = scores[mostCandidates - 1];
  }
  return { concepts, scores };
}
