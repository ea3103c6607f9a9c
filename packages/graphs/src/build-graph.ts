import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { InputError, type Graph, type Vocabulary } from '@medvec/core';
import { mirrorInPlace } from './mirror-triangle.js';
import { readPairs, removePairs, spillPairs } from './pair-file.js';
import type { PairBatches, PairBlock, PairFile } from './pair-file.js';
import { checkPairs } from './pair-limit.js';
import { dropUnpaired, mergeRepeatedKeys } from './tidy-graph.js';

interface Settings {
  scratch: string;
  signal?: AbortSignal;
  /** For pairs that number their concepts in their own way: each one's id, or -1 to leave its pairs out. */
  ids?: Int32Array;
  /** Adds up the concepts that share a key, and drops those with no pair. */
  compact?: boolean;
  /** The error for a pair that is listed with two different counts. */
  conflict?: (a: number, b: number) => Promise<Error | undefined>;
}

const rowsBetweenYields = 4096;

/**
 * Builds a graph from pairs in any order. A pair may come once or both ways; a concept paired with itself is
 * dropped. Pairs wait on disk, and are sorted inside the graph's own arrays, so only the graph need fit in memory.
 */
export async function buildGraph(
  vocabulary: Vocabulary,
  pairs: PairBatches | PairFile,
  settings: Settings,
): Promise<Graph> {
  const { keys } = vocabulary;
  const { signal, compact, conflict, ids = Int32Array.from(keys.keys()) } = settings;
  const file = 'path' in pairs ? pairs : await spillPairs(pairs, settings);
  const forEachBlock = async (visit: (block: PairBlock) => void) => {
    for await (const block of readPairs(file)) {
      signal?.throwIfAborted();
      visit(block);
    }
  };

  // Each pair goes in the row of its smaller id.
  const rowStarts = new Uint32Array(keys.length + 1);
  await forEachBlock((block) => tallyRows(block, ids, rowStarts));
  const listed = rowStarts.reduce((sum, length, row) => (rowStarts[row] = sum + length), 0);
  checkPairs(listed / 2, 'These counts have');
  // Where pairs come both ways, half of this room is never touched, and so costs nothing.
  const upper = {
    vocabulary,
    rowStarts,
    columns: new Uint32Array(2 * listed),
    counts: new Float64Array(2 * listed),
  };
  const next = rowStarts.slice();
  await forEachBlock((block) => placePairs(block, ids, next, upper));
  await removePairs(file);

  const sorter = new RowSorter(upper);
  for (let row = 0; row < keys.length; row++) {
    const column = sorter.sortNext(row, next[row]);
    if (column >= 0) {
      throw (
        (await conflict?.(row, column)) ??
        new InputError(`${keys[row]} and ${keys[column]} are listed with two different counts.`)
      );
    }
    if (row % rowsBetweenYields === 0) await yieldToEvents().then(() => signal?.throwIfAborted());
  }
  checkPairs(rowStarts[keys.length], 'These counts have');
  const graph = mirrorInPlace(upper);
  return compact ? dropUnpaired(await mergeRepeatedKeys(graph)) : graph;
}

function tallyRows([a, b]: PairBlock, ids: Int32Array, rowStarts: Uint32Array): void {
  for (let i = 0; i < a.length; i++) {
    const x = ids[a[i]];
    const y = ids[b[i]];
    const row = Math.min(x, y);
    if (row >= 0 && x !== y) rowStarts[row + 1]++;
  }
}

function placePairs(
  [a, b, amounts]: PairBlock,
  ids: Int32Array,
  next: Uint32Array,
  { columns, counts }: Graph,
): void {
  for (let i = 0; i < a.length; i++) {
    const x = ids[a[i]];
    const y = ids[b[i]];
    const row = Math.min(x, y);
    if (!(row >= 0) || x === y) continue;
    const at = next[row]++;
    columns[at] = x + y - row;
    counts[at] = amounts[i];
  }
}

/** Sorts each row in turn, drops its repeats and zeros, and closes the gap that they leave. */
class RowSorter {
  private readonly seen: Int32Array;
  private readonly seenCounts: Float64Array;
  private from = 0;

  constructor(private readonly graph: Graph) {
    this.seenCounts = new Float64Array(graph.vocabulary.keys.length);
    this.seen = new Int32Array(Math.ceil(this.seenCounts.length / 32));
  }

  /** Gives a column that has two different counts, or else -1. */
  sortNext(row: number, end: number): number {
    const { seen, seenCounts } = this;
    const { rowStarts, columns, counts } = this.graph;
    const start = rowStarts[row];
    let distinct = start;
    for (let at = this.from; at < end; at++) {
      const column = columns[at];
      if ((seen[column >> 5] & (1 << column)) === 0) {
        seen[column >> 5] |= 1 << column;
        seenCounts[column] = counts[at];
        columns[distinct++] = column;
      } else if (seenCounts[column] !== counts[at]) return column;
    }
    // Reading the bits in order is the quicker sort, unless few are set.
    if (32 * (distinct - start) < seen.length) columns.subarray(start, distinct).sort();
    else {
      for (let word = row >> 5, at = start; at < distinct; word++) {
        for (let bits = seen[word]; bits !== 0; bits &= bits - 1)
          columns[at++] = 32 * word + 31 - Math.clz32(bits & -bits);
      }
    }
    let kept = start;
    for (let at = start; at < distinct; at++) {
      const column = columns[at];
      seen[column >> 5] = 0;
      if (!(seenCounts[column] > 0)) continue;
      columns[kept] = column;
      counts[kept++] = seenCounts[column];
    }
    this.from = end;
    rowStarts[row + 1] = kept;
    return -1;
  }
}
