// EASE (Steck 2019): a ridge regression of each concept on the rest of its bag, worked out from the counts of pairs.
// The exact weights come from the inverse of the whole Gram matrix, at a cost that is cubic in the vocabulary. Here
// only the block of the commonest concepts, the head, is inverted. The others are regressed on the head, and are
// taken to explain nothing of each other's residuals but by their plain counts.

import { setImmediate } from 'node:timers/promises';
import type { Graph, Services } from '@medvec/sdk';
import type { SparseMatrix, Workspace } from '@medvec/sdk/kernels';
import { addSparseRows, clear, copyInto, indexKeys, sumOf } from '@medvec/sdk/unstable';
import { priorBytes, type Similarity } from './ranks.js';

const penalty = 100;
const largestHead = 384;
/** A weight is about a probability. Smaller ones change few ranks, and are most of the matrix. */
const leastWeight = 1e-3;
const rowsAtOnce = 512;

/** What having a concept adds to the scores of others, which are rows of the embedding. */
interface Weights {
  rows: number[];
  values: number[];
}

/** Lends `use` how well each of these keys goes with a context, by the graph's counts of bags and no vectors. */
export async function withEase<Value>(
  graph: Graph,
  keys: readonly string[],
  services: Pick<Services, 'kernels' | 'signal'>,
  use: (ease: Similarity) => Promise<Value>,
): Promise<Value> {
  const weights = await fitEase(graph, keys, services);
  const entries = sumOf(weights.map(({ rows }) => rows.length));
  const bytes = priorBytes(keys.length) + 12 * keys.length + 8 * entries;
  return services.kernels.withWorkspace(bytes, (workspace) => {
    const matrix = pack(workspace, weights.splice(0), entries);
    const [sums, values] = [workspace.float32(keys.length), workspace.float32(keys.length)];
    const each: Similarity['each'] = async (queries, useOne) => {
      await setImmediate(undefined, { signal: services.signal });
      queries.forEach((query, place) => {
        const { context, target } = query;
        // A large bag has many queries, which share its sum.
        if (context !== queries[place - 1]?.context) {
          clear(sums);
          addSparseRows(workspace, sums, 1, matrix, context);
        }
        copyInto(values, sums);
        if (context.includes(target)) addSparseRows(workspace, values, -1, matrix, [target]);
        useOne(query, values);
      });
    };
    return use({ workspace, each });
  });
}

function pack(workspace: Workspace, weights: Weights[], entries: number): SparseMatrix {
  const rowStarts = workspace.uint32(weights.length + 1);
  const [columns, values] = [workspace.uint32(entries), workspace.float32(entries)];
  weights.forEach((own, row) => {
    columns.set(own.rows, rowStarts[row]);
    values.set(own.values, rowStarts[row]);
    rowStarts[row + 1] = rowStarts[row] + own.rows.length;
  });
  return { rowStarts, columns, values };
}

async function fitEase(
  graph: Graph,
  keys: readonly string[],
  { kernels, signal }: Pick<Services, 'kernels' | 'signal'>,
) {
  const { vocabulary, rowStarts, columns, counts } = graph;
  const rowOf = indexKeys(keys);
  const rows = vocabulary.keys.map((key) => rowOf.get(key));
  const ids = [...rows.keys()]
    .filter((id) => rows[id] !== undefined)
    .sort((a, b) => vocabulary.counts[b] - vocabulary.counts[a]);
  const [head, tail] = [ids.slice(0, largestHead), ids.slice(largestHead)];
  const size = head.length;
  const places = new Int32Array(rows.length).fill(-1);
  ids.forEach((id, place) => (places[id] = place));

  const weights = keys.map((): Weights => ({ rows: [], values: [] }));
  const set = (from: number, to: number, weight: number) => {
    if (Math.abs(weight) < leastWeight) return;
    weights[rows[from]!].rows.push(rows[to]!);
    weights[rows[from]!].values.push(weight);
  };
  const countWithHead = (id: number, out: Float32Array | Float64Array, start: number) => {
    for (let at = rowStarts[id]; at < rowStarts[id + 1]; at++) {
      const place = places[columns[at]];
      if (place >= 0 && place < size) out[start + place] = counts[at];
    }
  };

  const gram = new Float64Array(size * size);
  head.forEach((id, place) => {
    countWithHead(id, gram, place * size);
    gram[place * size + place] = vocabulary.counts[id] + penalty;
  });
  const inverse = invert(gram, size);
  const diagonal = Float64Array.from(head, (_, place) => inverse[place * size + place]);
  head.forEach((from, a) => {
    for (let b = 0; b < size; b++) if (a !== b) set(from, head[b], -inverse[a * size + b] / diagonal[b]);
  });
  if (tail.length === 0) return weights;

  await kernels.withWorkspace(4 * size * (size + 2 * rowsAtOnce), async (workspace) => {
    const precision = workspace.matrix(size, size, inverse);
    const [together, slopes] = [0, 1].map(() => workspace.matrix(rowsAtOnce, size));
    for (let first = 0; first < tail.length; first += rowsAtOnce) {
      signal.throwIfAborted();
      const batch = tail.slice(first, first + rowsAtOnce);
      together.data.fill(0);
      batch.forEach((id, place) => countWithHead(id, together.data, place * size));
      await workspace.multiply(slopes, together, precision);
      batch.forEach((id, place) => {
        const start = place * size;
        let explained = 0;
        for (let b = 0; b < size; b++) explained += slopes.data[start + b] * together.data[start + b];
        // Counts of a large bag's parts need not make a true Gram matrix.
        const residual = Math.max(0, vocabulary.counts[id] - explained) + penalty;
        for (let b = 0; b < size; b++) {
          set(head[b], id, slopes.data[start + b]);
          set(id, head[b], slopes.data[start + b] / residual / diagonal[b]);
        }
        for (let at = rowStarts[id]; at < rowStarts[id + 1]; at++)
          if (places[columns[at]] >= size) set(id, columns[at], counts[at] / residual);
      });
    }
  });
  return weights;
}

/** Gauss-Jordan elimination in place, which needs no pivoting on a positive definite matrix. */
function invert(matrix: Float64Array, size: number): Float64Array {
  for (let pivot = 0; pivot < size; pivot++) {
    const own = pivot * size;
    const reciprocal = 1 / matrix[own + pivot];
    matrix[own + pivot] = 1;
    for (let column = 0; column < size; column++) matrix[own + column] *= reciprocal;
    for (let other = 0; other < size * size; other += size) {
      if (other === own) continue;
      const factor = matrix[other + pivot];
      matrix[other + pivot] = 0;
      for (let column = 0; column < size; column++) matrix[other + column] -= factor * matrix[own + column];
    }
  }
  return matrix;
}
