import { InputError, type Random, type Vocabulary } from '@medvec/sdk';

/** Words in a chunk, about. Results depend on it. */
export const wordsPerChunk = 1 << 18;

/** Words in the kernels' form, and how far through its stage the chunk ends, from 0 to 1. */
export interface Chunk {
  words: Uint32Array;
  through: number;
}

/** What skip-gram learns from, in stages: epochs, or blocks of samples. */
export interface Sampler {
  draws: 'bags' | 'edges';
  vocabulary: Vocabulary;
  /** How often each concept is met, for the noise distribution and the tree. */
  frequencies: Float64Array;
  /** The furthest that a word reaches. */
  window: number;
  stages: number;
  /** Words in all the stages, before subsampling. */
  words: number;
  /** Bytes that it holds while it gives chunks. */
  bytes: number;
  /** A chunk lasts only until the next is asked for. */
  chunks(stage: number, random: Random): AsyncIterable<Chunk>;
}

export function nothingToLearn(cause: string): InputError {
  return new InputError(
    `${cause}, so there is nothing to learn from. ` +
      'In the source, lengthen `interval`, lower `minPatients`, or read more columns of codes.',
  );
}
