import { dimensionsOf, Random, type Embedding } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { hasDirection, unitRows } from './cosine.js';

export interface NeighbourSearch {
  k: number;
  /** The rows to search from. By default, all. */
  queries?: readonly number[];
  /** The rows to search among. By default, all. */
  candidates?: readonly number[];
}

/** One query's neighbours, the nearest first. */
export interface NearestRows {
  rows: Uint32Array;
  similarities: Float32Array;
}

const queriesAtOnce = 4096;

/**
 * Each query's `k` nearest other rows by cosine, exactly. A zero vector has no neighbours and is nobody's, so
 * there may be fewer.
 */
export async function nearestNeighbours(
  embedding: Embedding,
  search: NeighbourSearch,
  kernels: Kernels,
): Promise<NearestRows[]> {
  const everyRow = [...embedding.keys.keys()];
  const { k, queries = everyRow } = search;
  const isUsable = (row: number) => hasDirection(embedding, row);
  // Ties go to the earlier candidate. In the order of their codes, that would pass for knowledge of a hierarchy.
  const candidates = new Random('ties').shuffle((search.candidates ?? everyRow).filter(isUsable));
  const usable = [...new Set(queries)].filter(isUsable);
  const places = Math.min(k + 1, candidates.length);
  const atOnce = Math.min(queriesAtOnce, usable.length);
  const found = new Map<number, NearestRows>();

  const bytes = 4 * (candidates.length + atOnce) * dimensionsOf(embedding) + 8 * atOnce * places;
  await kernels.withWorkspace(bytes, async (workspace) => {
    const among = unitRows(embedding, candidates, workspace);
    for (let first = 0; first < usable.length; first += atOnce) {
      const block = usable.slice(first, first + atOnce);
      const release = workspace.mark();
      const { indices, scores } = await workspace.topK(unitRows(embedding, block, workspace), among, places);
      release();
      block.forEach((query, index) => {
        const own = (values: Uint32Array | Float32Array) =>
          values.subarray(index * places, (index + 1) * places);
        const rows = Uint32Array.from(own(indices), (candidate) => candidates[candidate]);
        const similarities = own(scores) as Float32Array;
        const itself = rows.indexOf(query);
        if (itself >= 0) [rows, similarities].forEach((values) => values.copyWithin(itself, itself + 1));
        const kept = Math.min(k, itself >= 0 ? places - 1 : places);
        found.set(query, { rows: rows.subarray(0, kept), similarities: similarities.subarray(0, kept) });
      });
    }
  });
  return queries.map(
    (query) => found.get(query) ?? { rows: new Uint32Array(), similarities: new Float32Array() },
  );
}
