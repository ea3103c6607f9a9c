import { randomUUID } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Three columns of one length: a concept's id, another's, and their count. */
export type PairBatch = readonly ArrayLike<number>[];
export type PairBatches = AsyncIterable<PairBatch> | Iterable<PairBatch>;

export type PairBlock = [a: Uint32Array, b: Uint32Array, counts: Float64Array];

/** Pairs that wait on disk, in blocks that hold each column in turn. */
export interface PairFile {
  path: string;
  pairs: number;
}

const pairsPerBlock = 1 << 16;
const blockBytes = 16 * pairsPerBlock;

/** Two blocks take turns, so that one can be filled or used while the disk has the other. */
function twoBlocks() {
  return [0, 1].map(() => {
    const bytes = new Uint8Array(blockBytes);
    const ids = (column: number) => new Uint32Array(bytes.buffer, 4 * pairsPerBlock * column, pairsPerBlock);
    return { bytes, columns: [ids(0), ids(1), new Float64Array(bytes.buffer, blockBytes / 2)] as PairBlock };
  });
}

/** Puts pairs aside for `buildGraph`, for a reader that knows its vocabulary only at the end. */
export async function spillPairs(
  batches: PairBatches,
  { scratch, signal }: { scratch: string; signal?: AbortSignal },
): Promise<PairFile> {
  const path = join(scratch, `pairs-${randomUUID()}`);
  const file = await open(path, 'w', 0o600);
  const blocks = twoBlocks();
  let [pairs, writing] = [0, Promise.resolve()];
  const flush = async () => {
    await writing;
    writing = file.writev([blocks.reverse()[1].bytes]).then(({ bytesWritten }) => {
      if (bytesWritten < blockBytes) throw new Error(`There is no room left in ${scratch}.`);
    });
    // A failure is heard at the next flush.
    writing.catch(() => {});
  };
  try {
    for await (const batch of batches) {
      signal?.throwIfAborted();
      const columns = batch.map(
        (column) => (ArrayBuffer.isView(column) ? column : Float64Array.from(column)) as Float64Array,
      );
      for (let from = 0; from < columns[0].length;) {
        const held = pairs % pairsPerBlock;
        const to = Math.min(columns[0].length, from + pairsPerBlock - held);
        blocks[0].columns.forEach((column, index) => column.set(columns[index].subarray(from, to), held));
        pairs += to - from;
        from = to;
        if (pairs % pairsPerBlock === 0) await flush();
      }
    }
    if (pairs % pairsPerBlock > 0) await flush();
    await writing;
  } finally {
    await file.close();
  }
  return { path, pairs };
}

/** A block lasts until the next is asked for. */
export async function* readPairs({ path, pairs }: PairFile): AsyncGenerator<PairBlock> {
  const file = await open(path);
  const blocks = twoBlocks();
  try {
    let reading = file.read(blocks[0].bytes);
    for (let left = pairs; left > 0; left -= pairsPerBlock) {
      if ((await reading).bytesRead < blockBytes) throw new Error(`${path} was cut short.`);
      reading = file.read(blocks.reverse()[0].bytes);
      yield blocks[1].columns.map((column) => column.subarray(0, left)) as PairBlock;
    }
    await reading;
  } finally {
    await file.close();
  }
}

export function removePairs({ path }: PairFile): Promise<void> {
  return rm(path);
}
