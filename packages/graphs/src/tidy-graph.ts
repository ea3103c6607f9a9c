import type { Graph } from '@medvec/core';
import { combineGraphs } from './combine-graphs.js';

/** Drops concepts that have no pair, from which nothing can be learnt. It reuses, and so spoils, its argument. */
export function dropUnpaired({ vocabulary, rowStarts, columns, counts }: Graph): Graph {
  const kept = [...vocabulary.keys.keys()].filter((row) => rowStarts[row + 1] > rowStarts[row]);
  const ids = new Uint32Array(vocabulary.keys.length);
  kept.forEach((row, id) => (ids[row] = id));
  if (kept.length < ids.length) for (let at = 0; at < columns.length; at++) columns[at] = ids[columns[at]];
  return {
    vocabulary: {
      keys: kept.map((row) => vocabulary.keys[row]),
      counts: Float64Array.from(kept, (row) => vocabulary.counts[row]),
    },
    rowStarts: Uint32Array.from([...kept, ids.length], (row) => rowStarts[row]),
    columns,
    counts,
  };
}

/** Adds up the rows and columns that have the same key. */
export async function mergeRepeatedKeys(graph: Graph): Promise<Graph> {
  const { keys } = graph.vocabulary;
  if (new Set(keys).size === keys.length) return graph;
  const empty = { ...graph, vocabulary: { keys: [], counts: new Float64Array(0) } };
  return combineGraphs([graph, empty].map((part) => ({ graph: part, weight: 1 })));
}

/**
 * The entries that pass a test, which must treat a pair's two entries alike. `at` indexes `columns` and `counts`.
 * @param counts Where the kept counts go. It may be the graph's own, which are then spoilt.
 */
export function filterPairs(
  graph: Graph,
  isKept: (row: number, at: number) => boolean,
  counts: Float64Array = new Float64Array(graph.columns.length),
): Graph {
  const size = graph.vocabulary.keys.length;
  const rowStarts = new Uint32Array(size + 1);
  // The room that is not filled is never touched, and so costs nothing.
  const columns = new Uint32Array(graph.columns.length);
  const filterRow = (row: number, kept: number) => {
    const { columns: fromColumns, counts: fromCounts } = graph;
    for (let at = graph.rowStarts[row], end = graph.rowStarts[row + 1]; at < end; at++) {
      columns[kept] = fromColumns[at];
      counts[kept] = fromCounts[at];
      kept += Number(isKept(row, at));
    }
    return kept;
  };
  for (let row = 0; row < size; row++) rowStarts[row + 1] = filterRow(row, rowStarts[row]);
  const end = rowStarts[size];
  return {
    vocabulary: graph.vocabulary,
    rowStarts,
    columns: columns.subarray(0, end),
    counts: counts.subarray(0, end),
  };
}
