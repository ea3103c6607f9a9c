import { createEmbedding, vectorAt } from '@medvec/core';

export { useFiles } from '../../ontologies/src/reading.fixtures.js';

export function embeddingOf(vectors) {
  const rows = Object.values(vectors);
  return createEmbedding(Object.keys(vectors), Float32Array.from(rows.flat()), rows[0].length);
}

export function vectorsOf(embedding) {
  return Object.fromEntries(embedding.keys.map((key, row) => [key, [...vectorAt(embedding, row)]]));
}

/** Keys `k0`, `k1` and so on, with values from −0.5 to 0.5. */
export function randomEmbedding(rows, dimensions, random) {
  const keys = Array.from({ length: rows }, (_, row) => `k${row}`);
  return createEmbedding(
    keys,
    new Float32Array(rows * dimensions).map(() => random.float() - 0.5),
    dimensions,
  );
}
