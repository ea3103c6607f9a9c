import { dimensionsOf, type Embedding, type Services } from '@medvec/sdk';
import type { Matrix } from '@medvec/sdk/kernels';
import { dot, rowAt, unitRows } from '@medvec/sdk/unstable';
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
  const bytes = priorBytes(size) + 4 * (size * dimensions + queriesAtOnce * (size + dimensions));
  return kernels.withWorkspace(bytes, (workspace) => {
    const candidates = workspace.matrix(size, dimensions, embedding.vectors.data);
    unitRows(candidates);
    const means = workspace.matrix(queriesAtOnce, dimensions);
    const cosines = workspace.matrix(queriesAtOnce, size);
    const directionOf = directions(candidates);
    const each: Similarity['each'] = async (queries, useOne) => {
      for (let first = 0; first < queries.length; first += queriesAtOnce) {
        signal.throwIfAborted();
        progress('ranking', first, queries.length);
        const batch = queries.slice(first, first + queriesAtOnce);
        batch.forEach((query, place) => means.data.set(directionOf(query), place * dimensions));
        await workspace.multiply(cosines, means, candidates, { transposeB: true });
        batch.forEach((query, place) =>
          useOne(query, cosines.data.subarray(place * size, (place + 1) * size)),
        );
      }
    };
    return use({ workspace, each });
  });
}

/** Gives the unit vector along the sum of a context, less its target. Neighbouring queries often share that sum. */
function directions(units: Matrix): (query: Query) => Float64Array {
  const [sum, direction] = [0, 1].map(() => new Float64Array(units.columns));
  let summed: Query['context'] | undefined;
  return ({ context, target }) => {
    if (context !== summed) {
      sum.fill(0);
      for (const row of (summed = context)) {
        const vector = rowAt(units, row);
        for (let column = 0; column < sum.length; column++) sum[column] += vector[column];
      }
    }
    const [hidden, weight] = [rowAt(units, target), Number(context.includes(target))];
    for (let column = 0; column < sum.length; column++)
      direction[column] = sum[column] - weight * hidden[column];
    const length = Math.sqrt(dot(direction, direction));
    // What rounding leaves of a context of zero vectors would point at the target.
    const scale = length > 1e-6 ? 1 / length : 0;
    for (let column = 0; column < sum.length; column++) direction[column] *= scale;
    return direction;
  };
}
