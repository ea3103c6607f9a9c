import { createEmbedding } from '../embedding.js';
import type { TrainedEmbedding } from '../trainer.js';
import { breachOf, checkAmounts, checkKeys } from './check-vocabulary.js';

type Given = Partial<Omit<TrainedEmbedding, 'vectors'>> & {
  vectors?: { data?: ArrayLike<number>; shape?: number[]; stride?: number[]; offset?: number };
};

/** Refuses what a trainer should never give back, and packs the rest, which need only look like an ndarray. */
export function checkEmbedding(given: unknown): TrainedEmbedding {
  const { keys, vectors, counts, labels, loss } = (given ?? {}) as Given;
  if (!Array.isArray(keys) || !vectors?.data || vectors.shape?.length !== 2) {
    throw new Error('"train" must return { keys, vectors: { data, shape: [keys, dimensions] } }.');
  }
  const [rows, dimensions] = vectors.shape;
  if (rows !== keys.length || rows === 0 || dimensions === 0) {
    throw new Error(`It gave ${keys.length} keys and ${rows} vectors of ${dimensions} dimensions.`);
  }
  const breach = breachOf('embedding');
  checkKeys(keys, breach);
  if (counts && counts.length !== rows) throw new Error(`It gave ${rows} keys and ${counts.length} counts.`);

  const { data, stride = [dimensions, 1], offset = 0 } = vectors;
  const values = new Float32Array(rows * dimensions);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < dimensions; column++, at++) {
      values[at] = data[offset + row * stride[0] + column * stride[1]];
      if (!Number.isFinite(values[at]))
        throw new Error(`It gave ${values[at]} in the vector of ${keys[row]}.`);
    }
  }
  return {
    ...createEmbedding([...keys], values, dimensions),
    counts: counts && checkAmounts(counts, 'counts', breach).slice(),
    labels,
    loss,
  };
}
