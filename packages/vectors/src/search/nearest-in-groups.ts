import { dimensionsOf, Random, type Embedding } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { directionsOf, hasDirection } from './cosine.js';

/** Member `m`'s nearest in group `g` lie from `(m * groups + g) * k` on, the nearest first. */
export interface NearestInGroups {
  /** Places in the list of members, and then -1 where there are no more. */
  members: Int32Array;
  similarities: Float32Array;
}

/**
 * For each of some rows, the members, its `k` nearest others in each of their groups. It gives what
 * `nearestNeighbours` does for each group in turn, in half the time, as a cosine serves both of its rows.
 */
export async function nearestInGroups(
  embedding: Embedding,
  {
    k,
    rows,
    groupOf,
    groups,
  }: { k: number; rows: readonly number[]; groupOf: readonly number[]; groups: number },
  kernels: Kernels,
): Promise<NearestInGroups> {
  const usable = [...rows.keys()].filter((member) => hasDirection(embedding, rows[member]));
  const lists = Array.from({ length: groups }, (_, group) =>
    new Random('ties').shuffle(usable.filter((member) => groupOf[member] === group)),
  );
  const order = lists.flat();
  const places = k + 1;
  const bytes = order.length * (4 * dimensionsOf(embedding) + 8 * places * groups);
  const { indices, scores } = await kernels.withWorkspace(bytes, (workspace) => {
    const directions = directionsOf(
      embedding,
      order.map((member) => rows[member]),
      workspace,
    );
    return workspace.topKInGroups(
      directions,
      lists.map(({ length }) => length),
      places,
    );
  });

  const members = new Int32Array(rows.length * groups * k).fill(-1);
  const similarities = new Float32Array(members.length);
  for (let list = 0; list < order.length * groups; list++) {
    const own = Math.floor(list / groups);
    const first = (order[own] * groups + (list % groups)) * k;
    for (let from = list * places, to = first; from < (list + 1) * places && to < first + k; from++) {
      if (indices[from] === own || indices[from] >= order.length) continue;
      members[to] = order[indices[from]];
      similarities[to++] = scores[from];
    }
  }
  return { members, similarities };
}
