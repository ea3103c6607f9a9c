import { createEmbedding } from '@medvec/core';
import { ConceptSpace } from '@medvec/vectors';

export function spaceOf(vectors, labels = {}) {
  const rows = Object.values(vectors);
  const embedding = createEmbedding(Object.keys(vectors), Float32Array.from(rows.flat()), rows[0].length);
  return new ConceptSpace({ ...embedding, labels: new Map(Object.entries(labels)) });
}
