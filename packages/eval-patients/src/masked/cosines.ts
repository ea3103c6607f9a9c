import { dimensionsOf, type Embedding, type Services } from '@medvec/sdk';
import type { Matrix } from '@medvec/sdk/kernels';
import { addTo, dot, oneAhead, PooledRows, rowAt, unitRows } from '@medvec/sdk/unstable';
import type { Query } from './queries.js';
import { priorBytes, type Similarity } from './ranks.js';

const queriesAtOnce = 256;

/** Lends `use` each concept's cosine with the mean of a context's unit vectors. */
export function withCosines<Value>(
  embedding: Embedding,
  { kernels, progress, signal }: Pick<Services, 'kernels' | 'progress' | 'signal'>,
  use: (cosines: Similarity) => Promise<Value>,
): Promise<Value> {
  const [size, dimensions] = [embedding.keys.length, dimensionsOf(embedding)];
  const bytes = priorBytes(size) + 4 * (size * dimensions + 2 * queriesAtOnce * (size + dimensions));
  return kernels.withWorkspace(bytes, (workspace) => {
    const candidates = workspace.matrix(size, dimensions, embedding.vectors.data);
    unitRows(candidates);
    const rooms = [0, 1].map(() => [dimensions, size].map((width) => workspace.matrix(queriesAtOnce, width)));
    const directionOf = directions(candidates);
    const each: Similarity['each'] = async (queries, useOne) => {
      function* batches() {
        for (let first = 0; first < queries.length; first += queriesAtOnce) {
          signal.throwIfAborted();
          progress('ranking', first, queries.length);
          const batch = queries.slice(first, first + queriesAtOnce);
          const [means, cosines] = rooms[(first / queriesAtOnce) % 2];
          batch.forEach((query, place) => directionOf(query, rowAt(means, place)));
          yield { batch, means, cosines };
        }
      }
      const multiplied = oneAhead(batches(), ({ batch, means, cosines }) =>
        workspace.roughCosines(cosines, means, candidates).then(() => ({ batch, cosines })),
      );
      for await (const { batch, cosines } of multiplied)
        batch.forEach((query, place) => useOne(query, rowAt(cosines, place)));
    };
    return use({ workspace, each });
  });
}

/** Writes the unit vector along the sum of a context, less its target. Neighbouring queries often share that sum. */
function directions(units: Matrix): (query: Query, out: Float32Array) => void {
  const { data, rows, columns } = units;
  const [pool, ones] = [new PooledRows(data, rows, columns), new Float64Array(rows).fill(1)];
  const direction = new Float64Array(columns);
  let summed: { context: Query['context']; sum: Float64Array } | undefined;
  return ({ context, target }, out) => {
    if (context !== summed?.context) summed = { context, sum: pool.sum(context, ones) };
    direction.set(summed.sum);
    if (context.includes(target)) addTo(direction, -1, rowAt(units, target));
    const length = Math.sqrt(dot(direction, direction));
    // What rounding leaves of a context of zero vectors would point at the target.
    const scale = length > 1e-6 ? 1 / length : 0;
    for (let column = 0; column < columns; column++) out[column] = direction[column] * scale;
  };
}
