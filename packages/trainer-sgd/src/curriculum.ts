import { InputError, type Random, type Vocabulary } from '@medvec/core';

/** Words in a passage, about. Results depend on it. */
export const wordsPerPassage = 1 << 18;

/** Words in the kernels' form, and how far through its stage the passage ends, from 0 to 1. */
export interface StagePassage {
  words: Uint32Array;
  through: number;
}

/** What skip-gram learns from, in stages: epochs, or blocks of samples. */
export interface Curriculum {
  vocabulary: Vocabulary;
  /** How often each concept is met, for the noise distribution and the tree. */
  frequencies: Float64Array;
  /** The furthest that a word reaches. */
  window: number;
  stages: number;
  /** Words in all the stages, before subsampling. */
  words: number;
  /** Bytes that it holds while it gives passages. */
  bytes: number;
  /** A passage lasts only until the next is asked for. */
  passages(stage: number, random: Random): AsyncIterable<StagePassage>;
}

export function nothingToLearn(cause: string): InputError {
  return new InputError(
    `${cause}, so there is nothing to learn from. ` +
      'In the source, lengthen `interval`, lower `minPatients`, or read more columns of codes.',
  );
}
