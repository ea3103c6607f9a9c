import { InputError, type Random } from '@medvec/sdk';
import { pow } from '@medvec/sdk/kernels';
import { countOf, SkipgramModel, type SkipgramShape } from '@medvec/sdk/unstable';
import { aliasTable } from './alias-table.js';
import { nothingToLearn, type Sampler } from './sampler.js';
import { huffmanPaths } from './huffman-tree.js';
import type { SkipgramOptions } from './options.js';
import { mostWords } from './chunk-writer.js';

const noisePower = 0.75;
/** Higher lets large batches oscillate, and lower slows the start. */
const mostLoad = 3;
/** Higher spares more rounding and traffic between cores, but scores on staler vectors. */
const tolerance = 0.25;
const fewestBatches = 8192;
const largestBatch = 2048;

export function modelShape(
  sampler: Sampler,
  { loss, negatives, dimensions }: SkipgramOptions,
): SkipgramShape {
  const { frequencies, window, words } = sampler;
  const concepts = frequencies.length;
  if (concepts < 2) throw nothingToLearn('There are fewer than two concepts');
  if (dimensions > concepts) {
    throw new InputError(
      `There are only ${countOf(concepts, 'concept')}, too few for ${dimensions} dimensions. ` +
        `Set \`dimensions\` to ${concepts} or fewer, or lower \`minPatients\` in the source.`,
      { option: ['dimensions'] },
    );
  }
  // Sharing a set among more pairs is faster, but noisier, and most of all where the set is small.
  const pairsPerSet = Math.max(8, Math.min(negatives, 16));
  const noise = () => aliasTable(frequencies.map((frequency) => pow(frequency, noisePower)));
  return {
    concepts,
    dimensions,
    objective:
      loss === 'negative-sampling' ? { negatives, pairsPerSet, noise: noise() } : huffmanPaths(frequencies),
    window,
    wordsPerBatch: wordsPerBatch(words, concepts),
    mostLoad,
    tolerance,
    mostWords: mostWords(window),
  };
}

/**
 * A large batch has work for many threads, but learns from stale vectors. So it stays a small share of the
 * training, and has no more words than there are concepts.
 */
export function wordsPerBatch(words: number, concepts: number): number {
  const { batchStep } = SkipgramModel;
  const most = Math.min(words / fewestBatches, concepts, largestBatch);
  return batchStep * Math.max(1, Math.floor(most / batchStep));
}

/** Evenly between ±1 / dimensions, as in gensim. */
export function startingVectors({ concepts, dimensions }: SkipgramShape, random: Random): Float32Array {
  const values = new Float32Array(concepts * dimensions);
  for (let at = 0; at < values.length; at++) values[at] = (2 * random.float() - 1) / dimensions;
  return values;
}

/** Sets to zero the vectors that are still as they started, whose neighbours would be chance. Gives their number. */
export function clearUntrained(values: Float32Array, start: Float32Array, dimensions: number): number {
  let untrained = 0;
  for (let at = 0; at < values.length; at += dimensions) {
    const vector = values.subarray(at, at + dimensions);
    if (vector.some((value, i) => value !== start[at + i])) continue;
    vector.fill(0);
    untrained++;
  }
  return untrained;
}
