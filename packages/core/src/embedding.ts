import ndarray, { type NdArray } from 'ndarray';
import { indexKeys } from './keys.js';

export interface Embedding {
  keys: string[];
  /** One row a key, stored row after row with no gaps. */
  vectors: NdArray<Float32Array>;
  labels?: ReadonlyMap<string, string>;
  /** Mentions of each key in the training data. */
  counts?: Float64Array;
  /** The distinct patients who have each key, where that is known and has passed the gate. */
  patients?: ReadonlyMap<string, number>;
}

/** Wraps values that lie row after row. */
export function createEmbedding(keys: string[], values: Float32Array, dimensions: number): Embedding {
  return { keys, vectors: ndarray(values, [keys.length, dimensions]) };
}

export function dimensionsOf(embedding: Embedding): number {
  return embedding.vectors.shape[1];
}

/** A view of one row, not a copy. */
export function vectorAt(embedding: Embedding, row: number): Float32Array {
  const dimensions = dimensionsOf(embedding);
  return embedding.vectors.data.subarray(row * dimensions, (row + 1) * dimensions);
}

/** A copy with just these keys, in this order. The embedding must have them all. */
export function selectKeys(embedding: Embedding, keys: readonly string[]): Embedding {
  const { labels, counts, patients } = embedding;
  const dimensions = dimensionsOf(embedding);
  const rowOf = indexKeys(embedding.keys);
  const rows = keys.map((key) => rowOf.get(key)!);
  const values = new Float32Array(keys.length * dimensions);
  rows.forEach((row, index) => values.set(vectorAt(embedding, row), index * dimensions));
  return {
    ...createEmbedding([...keys], values, dimensions),
    labels,
    patients,
    counts: counts && Float64Array.from(rows, (row) => counts[row]),
  };
}
