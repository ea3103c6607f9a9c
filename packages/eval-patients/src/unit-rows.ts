import { createEmbedding, dimensionsOf, dot, vectorAt, type Embedding } from '@medvec/sdk';

/** A copy whose vectors have unit length. A zero vector stays zero. */
export function unitRows(embedding: Embedding): Embedding {
  const units = createEmbedding(embedding.keys, embedding.vectors.data.slice(), dimensionsOf(embedding));
  for (const row of units.keys.keys()) {
    const vector = vectorAt(units, row);
    const length = Math.sqrt(dot(vector, vector)) || 1;
    for (let column = 0; column < vector.length; column++) vector[column] /= length;
  }
  return units;
}
