import { dimensionsOf, vectorAt, type Embedding, type Services } from '@medvec/sdk';
import { unitRows } from '../unit-rows.js';
import type { Query } from './queries.js';

const queriesAtOnce = 256;

/** Each target's rank by cosine with the mean of its context's unit vectors. */
export function cosineRanks(
  queries: Query[],
  embedding: Embedding,
  { kernels, progress, signal }: Services,
): Promise<number[]> {
  const units = unitRows(embedding);
  const [size, dimensions] = [units.keys.length, dimensionsOf(units)];
  const bytes = 4 * (size * dimensions + queriesAtOnce * (size + dimensions));
  return kernels.withWorkspace(bytes, async (workspace) => {
    const candidates = workspace.matrix(size, dimensions, units.vectors.data);
    const means = workspace.matrix(queriesAtOnce, dimensions);
    const scores = workspace.matrix(queriesAtOnce, size);
    const sum = new Float64Array(dimensions);
    const ranks: number[] = [];
    let summed: Query['context'] | undefined;
    for (let first = 0; first < queries.length; first += queriesAtOnce) {
      signal.throwIfAborted();
      progress('ranking', first, queries.length);
      const batch = queries.slice(first, first + queriesAtOnce);
      batch.forEach(({ context, target }, place) => {
        if (context !== summed) sumRows(sum, units, (summed = context));
        const [hidden, weight] = [vectorAt(units, target), Number(context.includes(target))];
        for (let column = 0; column < dimensions; column++)
          means.data[place * dimensions + column] = sum[column] - weight * hidden[column];
      });
      await workspace.multiply(scores, means, candidates, { transposeB: true });
      batch.forEach((query, place) =>
        ranks.push(rankOf(query, scores.data.subarray(place * size, (place + 1) * size))),
      );
    }
    return ranks;
  });
}

function sumRows(sum: Float64Array, embedding: Embedding, rows: readonly number[]): void {
  sum.fill(0);
  for (const row of rows) {
    const vector = vectorAt(embedding, row);
    for (let column = 0; column < sum.length; column++) sum[column] += vector[column];
  }
}

/** Ties go to the earlier key. The runner shuffles the keys, so that is by chance. It overwrites `scores`. */
function rankOf({ target, excluded }: Query, scores: Float32Array): number {
  const own = scores[target];
  for (const row of excluded) scores[row] = -Infinity;
  let rank = 1;
  for (let row = 0; row < target; row++) if (scores[row] >= own) rank++;
  for (let row = target + 1; row < scores.length; row++) if (scores[row] > own) rank++;
  return rank;
}

/** Each target's rank when the commonest concepts come first. */
export function popularityRanks(queries: Query[], counts: readonly number[]): number[] {
  const places = new Uint32Array(counts.length);
  [...counts.keys()].sort((a, b) => counts[b] - counts[a]).forEach((row, place) => (places[row] = place));
  return queries.map(
    ({ target, excluded }) =>
      1 + places[target] - new Set(excluded.filter((row) => places[row] < places[target])).size,
  );
}

/** How many concepts each target is ranked among. */
export function candidateCounts(queries: Query[], concepts: number): number[] {
  return queries.map(({ target, excluded }) => concepts + 1 - new Set(excluded).add(target).size);
}
