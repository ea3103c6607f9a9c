/** The concepts worth weighing for a phrase. Empty where the model has no answer. */
export interface Shortlist {
  concepts: number[];
  /** What speaks for each concept: the same few numbers for each, one concept after another. */
  evidence: ArrayLike<number>;
  /** How like the phrase the nearest known text is, from 0 to 1. */
  similarity: number;
}
