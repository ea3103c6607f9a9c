import type { Random } from '@medvec/core';
import { pow, wordsPerSlice, type Matrix, type SkipgramShape } from '@medvec/kernels';
import { aliasTable } from './alias-table.js';
import type { Curriculum } from './curriculum.js';
import { huffmanPaths } from './huffman-tree.js';
import type { SkipgramOptions } from './options.js';
import { mostWords } from './passage-writer.js';

const noisePower = 0.75;

export function modelShape(
  curriculum: Curriculum,
  { loss, negatives, dimensions }: SkipgramOptions,
): SkipgramShape {
  const { frequencies, window } = curriculum;
  return {
    concepts: frequencies.length,
    dimensions,
    objective:
      loss === 'negative-sampling'
        ? { negatives, noise: aliasTable(frequencies.map((frequency) => pow(frequency, noisePower))) }
        : huffmanPaths(frequencies),
    window,
    slicesPerBatch: 16,
    mostWords: mostWords(window),
  };
}

/** Evenly between ±1 / dimensions, as in gensim. */
export function randomise({ data, rows, columns, stride }: Matrix, random: Random): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      data[row * stride + column] = (2 * random.float() - 1) / columns;
  }
}

/** About the loss of a pair when every answer is given even odds. */
export function untrainedLoss({ frequencies }: Curriculum, { loss, negatives }: SkipgramOptions): number {
  return Math.LN2 * (loss === 'negative-sampling' ? 1 + negatives : 32 - Math.clz32(frequencies.length));
}
