import { dimensionsOf, vectorAt, type Embedding, type Progress } from '@medvec/core';
import { rowsOf, type Kernels } from '@medvec/kernels';
import { hasDirection, directionsOf } from './cosine.js';

export interface ShiftedSearch {
  /** A row to search from, and the rows that it should find. */
  queries: readonly { row: number; targets: readonly number[] }[];
  /** Each moves every query by `to − from`. */
  shifts: readonly { from: number; to: number }[];
  /** How many of the nearest rows count. No row is set aside, not even the query's own. */
  places: number;
}

/** The most scores in a block of queries, or of shifts. */
const blockScores = 1 << 23;

/**
 * Counts the hits: a query and a shift after which one of the query's targets is among the nearest rows by cosine.
 *
 * Against unit candidates, a cosine ranks as the dot product does, and that of `query + shift` is the sum of
 * the two parts'. So each query and each shift is multiplied out by itself, and a pair costs only additions.
 */
export async function searchShifted(
  embedding: Embedding,
  { queries, shifts, places }: ShiftedSearch,
  kernels: Kernels,
  progress?: Progress,
): Promise<{ hitsByQuery: Uint32Array; hitsByShift: Uint32Array }> {
  const dimensions = dimensionsOf(embedding);
  // Other queries and targets are the likeliest to outrank a target, and the count stops once enough have.
  const likeliest = queries.flatMap(({ row, targets }) => [row, ...targets]);
  const candidates = [...new Set([...likeliest, ...embedding.keys.keys()])].filter((row) =>
    hasDirection(embedding, row),
  );
  const columnOf = new Map(candidates.map((row, column) => [row, column]));
  const targets = queries.map((query) => query.targets.flatMap((row) => columnOf.get(row) ?? []));
  const side = Math.ceil(Math.min(2048, blockScores / candidates.length));
  const [height, width] = [Math.min(side, queries.length), Math.min(side, shifts.length)];
  const [hitsByQuery, hitsByShift] = [new Uint32Array(queries.length), new Uint32Array(shifts.length)];
  if (candidates.length === 0) return { hitsByQuery, hitsByShift };

  const values =
    (candidates.length + queries.length + shifts.length) * dimensions +
    (height + width) * candidates.length +
    height * width;
  const bytes = 4 * (values + likeliest.length + 1);
  await kernels.withWorkspace(bytes, async (workspace) => {
    const among = directionsOf(embedding, candidates, workspace);
    const starts = workspace.matrix(queries.length, dimensions);
    queries.forEach(({ row }, index) => starts.data.set(vectorAt(embedding, row), index * dimensions));
    const moves = workspace.matrix(shifts.length, dimensions);
    shifts.forEach(({ from, to }, index) => {
      const origin = vectorAt(embedding, from);
      const move = vectorAt(embedding, to).map((value, column) => value - origin[column]);
      moves.data.set(move, index * dimensions);
    });
    const columns = workspace.uint32(targets.flat());
    const rowStarts = workspace.uint32(queries.length + 1);
    targets.forEach((own, index) => (rowStarts[index + 1] = rowStarts[index] + own.length));

    const queryScores = workspace.matrix(height, candidates.length);
    const shiftScores = workspace.matrix(width, candidates.length);
    const found = workspace.uint32(height * width);
    const score = async (out: typeof among, vectors: typeof among, first: number) => {
      const block = rowsOf(out, 0, Math.min(out.rows, vectors.rows - first));
      await workspace.multiply(block, rowsOf(vectors, first, first + block.rows), among, {
        transposeB: true,
      });
      return block;
    };

    for (let firstQuery = 0; firstQuery < queries.length; firstQuery += height) {
      const a = await score(queryScores, starts, firstQuery);
      const wanted = { rowStarts: rowStarts.subarray(firstQuery), columns };
      for (let firstShift = 0; firstShift < shifts.length; firstShift += width) {
        const b = await score(shiftScores, moves, firstShift);
        await workspace.rankSums(found, a, b, wanted, places);
        for (let i = 0; i < a.rows; i++) {
          for (let j = 0; j < b.rows; j++) {
            hitsByQuery[firstQuery + i] += found[i * b.rows + j];
            hitsByShift[firstShift + j] += found[i * b.rows + j];
          }
        }
        const done = firstQuery * shifts.length + a.rows * (firstShift + b.rows);
        progress?.('Analogies', done, queries.length * shifts.length);
      }
    }
  });
  return { hitsByQuery, hitsByShift };
}
