import { dimensionsOf, Random, type Embedding } from '@medvec/core';
import { mostWorkspaceBytes, type Kernels, type TopK } from '@medvec/kernels';
import { hasDirection, directionsOf } from './cosine.js';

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
  const found = new Map<number, NearestRows>();
  const dimensions = dimensionsOf(embedding);
  const candidateBytes = 4 * candidates.length * dimensions;
  const mutualBytes = candidateBytes + 8 * candidates.length * places;
  // Searching the candidates among themselves costs half as much a row, so it pays once half of them are queries.
  const isCandidate = new Set(candidates);
  const outsiders = usable.filter((row) => !isCandidate.has(row));
  const isMutual =
    usable.length - outsiders.length > candidates.length / 2 && mutualBytes <= mostWorkspaceBytes;
  const rest = isMutual ? outsiders : usable;
  const atOnce = Math.min(queriesAtOnce, rest.length);
  const blockBytes = candidateBytes + atOnce * (4 * dimensions + 8 * places);

  function keep(block: readonly number[], { indices, scores }: TopK): void {
    for (let place = 0; place < indices.length; place++) indices[place] = candidates[indices[place]];
    block.forEach((query, index) => {
      const rows = indices.subarray(index * places, (index + 1) * places);
      const similarities = scores.subarray(index * places, (index + 1) * places);
      const itself = rows.indexOf(query);
      if (itself >= 0) [rows, similarities].forEach((values) => values.copyWithin(itself, itself + 1));
      const kept = Math.min(k, itself >= 0 ? places - 1 : places);
      found.set(query, { rows: rows.subarray(0, kept), similarities: similarities.subarray(0, kept) });
    });
  }

  await kernels.withWorkspace(Math.max(blockBytes, isMutual ? mutualBytes : 0), async (workspace) => {
    const among = directionsOf(embedding, candidates, workspace);
    if (isMutual) keep(candidates, await workspace.topK(among, among, places));
    for (let first = 0; first < rest.length; first += atOnce) {
      const block = rest.slice(first, first + atOnce);
      const release = workspace.mark();
      keep(block, await workspace.topK(directionsOf(embedding, block, workspace), among, places));
      release();
    }
  });
  return queries.map(
    (query) => found.get(query) ?? { rows: new Uint32Array(), similarities: new Float32Array() },
  );
}
