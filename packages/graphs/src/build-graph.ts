import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, type Graph, type Vocabulary } from '@medvec/core';
import { LowerTriangle } from './lower-triangle.js';
import { checkPairs } from './pair-limit.js';
import { dropUnpaired, mergeRepeatedKeys } from './tidy-graph.js';

/** Three columns of one length: a concept's id, another's, and their count. */
export type PairBatch = readonly ArrayLike<number>[];

interface Settings {
  scratch: string;
  signal?: AbortSignal;
  /** Adds up the concepts that share a key, and drops those with no pair. */
  compact?: boolean;
  /** The error for a pair that is listed with two different counts. */
  conflict?: (a: number, b: number) => Promise<Error | undefined>;
}

const partitionCount = 128;
const pairsPerWrite = 1 << 13;

/**
 * Builds a graph from pairs in any order. A pair may come once or both ways; a concept paired with itself is
 * dropped. Pairs wait on disk, so that only the graph itself need fit in memory.
 */
export async function buildGraph(
  vocabulary: Vocabulary,
  batches: AsyncIterable<PairBatch> | Iterable<PairBatch>,
  { scratch, signal, compact, conflict }: Settings,
): Promise<Graph> {
  const { keys } = vocabulary;
  const prefix = join(scratch, `pairs-${randomUUID()}`);
  const partitions = Array.from(
    { length: partitionCount },
    (_, index) => new Partition(`${prefix}.${index}`),
  );
  for await (const [a, b, counts] of batches) {
    signal?.throwIfAborted();
    for (let i = 0; i < counts.length; i++) {
      const row = Math.max(a[i], b[i]);
      if (a[i] !== b[i]) partitions[row % partitionCount].add(row, Math.min(a[i], b[i]), counts[i]);
    }
  }

  const triangle = new LowerTriangle(vocabulary);
  const seenInRow = new Int32Array(keys.length).fill(-1);
  const seenCount = new Float64Array(keys.length);
  for (const [first, partition] of partitions.entries()) {
    signal?.throwIfAborted();
    const { ids, counts, lastOfRow, previous } = linkRows(await partition.take(), keys.length);
    for (let row = first, slot = 0; row < keys.length; row += partitionCount, slot++) {
      triangle.open(row);
      for (let pair = lastOfRow[slot]; pair >= 0; pair = previous[pair]) {
        const column = ids[4 * pair + 1];
        const count = counts[2 * pair + 1];
        if (seenInRow[column] !== row) {
          seenInRow[column] = row;
          seenCount[column] = count;
          if (count > 0) triangle.add(column, count);
        } else if (seenCount[column] !== count) {
          throw (
            (await conflict?.(column, row)) ??
            new InputError(`${keys[column]} and ${keys[row]} are listed with two different counts.`)
          );
        }
      }
      triangle.close();
    }
    checkPairs(triangle.pairs, 'These counts have');
  }
  return compact ? dropUnpaired(await mergeRepeatedKeys(triangle.toGraph())) : triangle.toGraph();
}

/** The pairs of some rows, 16 bytes each: row and column as 32-bit integers, then the count as a double. */
class Partition {
  private readonly bytes = new Uint8Array(16 * pairsPerWrite);
  private readonly ids = new Uint32Array(this.bytes.buffer);
  private readonly counts = new Float64Array(this.bytes.buffer);
  private held = 0;
  private spilt = false;

  constructor(private readonly path: string) {}

  add(row: number, column: number, count: number): void {
    this.ids[4 * this.held] = row;
    this.ids[4 * this.held + 1] = column;
    this.counts[2 * this.held + 1] = count;
    if (++this.held === pairsPerWrite) this.spill();
  }

  async take(): Promise<Uint8Array> {
    if (!this.spilt) return this.bytes.subarray(0, 16 * this.held);
    this.spill();
    return readFile(this.path).finally(() => rm(this.path));
  }

  private spill(): void {
    appendFileSync(this.path, this.bytes.subarray(0, 16 * this.held), { mode: 0o600 });
    this.held = 0;
    this.spilt = true;
  }
}

/** Chains together each row's pairs in a partition. */
function linkRows({ buffer, byteOffset, length }: Uint8Array, size: number) {
  const ids = new Uint32Array(buffer, byteOffset, length / 4);
  const counts = new Float64Array(buffer, byteOffset, length / 8);
  const lastOfRow = new Int32Array(Math.ceil(size / partitionCount)).fill(-1);
  const previous = new Int32Array(length / 16);
  for (let pair = 0; pair < previous.length; pair++) {
    const slot = Math.floor(ids[4 * pair] / partitionCount);
    previous[pair] = lastOfRow[slot];
    lastOfRow[slot] = pair;
  }
  return { ids, counts, lastOfRow, previous };
}
