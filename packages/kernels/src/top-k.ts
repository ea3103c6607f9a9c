import type { Matrix } from './matrix.js';
import { largestTask, taskSize } from './task-size.js';
import type { Workspace } from './workspace.js';

/** Query `q`'s results lie at `q * k` up to `(q + 1) * k`, the best first. */
export interface TopK {
  /** As asked, or the number of candidates if that is less. */
  k: number;
  indices: Uint32Array;
  scores: Float32Array;
}

/** See assembly/top-k.ts. With `sizes`, the queries are the candidates, in groups of so many rows. */
export async function searchTopK(
  workspace: Workspace,
  queries: Matrix,
  candidates: Matrix,
  k: number,
  sizes?: readonly number[],
): Promise<TopK> {
  const { pool } = workspace;
  const groups = sizes?.length ?? 1;
  const release = workspace.mark();
  try {
    const scores = workspace.float32(queries.rows * groups * k).fill(-Infinity);
    const indices = workspace.uint32(scores.length).fill(2 ** 32 - 1);
    if (scores.length === 0) return { k, indices: indices.slice(), scores: scores.slice() };
    const { byteOffset: search } = workspace.uint32([
      ...[k, queries.columns, workspace.addressOf(scores), workspace.addressOf(indices)],
      ...[queries, candidates].flatMap((matrix) => [
        workspace.addressOf(matrix.data),
        4 * matrix.stride,
        matrix.rows,
      ]),
      groups,
    ]);
    const work = queries.rows * candidates.rows * queries.columns;
    const tasksAt = (height: number) => Math.ceil(queries.rows / height);
    const height = taskSize(256, tasksAt, work / 4, pool.threads);
    const step = { tasks: tasksAt(height), parameters: [search, height] };
    if (sizes || (queries === candidates && work > largestTask)) {
      const blocks = blocksOf(
        sizes ?? [queries.rows],
        taskSize(256, (side) => tasksAt(side) / 2, 0, pool.threads),
      );
      const parameters = [search, workspace.uint32(blocks.flat()).byteOffset, blocks.length];
      await pool.start(
        [{ kernel: 'mutualTopKTask', tasks: (blocks.length + 1) / 2, parameters }],
        work / 8,
        blocks.length,
      );
    } else await pool.run({ kernel: 'topKTask', work, ...step });
    await pool.run({ kernel: 'sortHeapsTask', work: 100 * scores.length, ...step });
    return { k, indices: indices.slice(), scores: scores.slice() };
  } finally {
    release();
  }
}

/** Cuts groups of rows into an odd number of blocks. */
function blocksOf(sizes: readonly number[], side: number): [first: number, rows: number, group: number][] {
  const blocks: ReturnType<typeof blocksOf> = [];
  let first = 0;
  sizes.forEach((size, group) => {
    for (let done = 0; done < size; done += side)
      blocks.push([first + done, Math.min(side, size - done), group]);
    first += size;
  });
  return blocks.length % 2 ? blocks : [...blocks, [0, 0, 0]];
}
