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

/** The entries that pass a test, which must treat a pair's two entries alike. `at` indexes `columns` and `counts`. */
export function filterPairs(graph: Graph, isKept: (row: number, at: number) => boolean): Graph {
  const size = graph.vocabulary.keys.length;
  const rowStarts = new Uint32Array(size + 1);
  for (let row = 0, kept = 0; row < size; rowStarts[++row] = kept) {
    for (let at = graph.rowStarts[row]; at < graph.rowStarts[row + 1]; at++) if (isKept(row, at)) kept++;
  }
  const columns = new Uint32Array(rowStarts[size]);
  const counts = new Float64Array(columns.length);
  for (let row = 0, kept = 0; row < size; row++) {
    for (let at = graph.rowStarts[row]; at < graph.rowStarts[row + 1]; at++) {
      if (!isKept(row, at)) continue;
      columns[kept] = graph.columns[at];
      counts[kept++] = graph.counts[at];
    }
  }
  return { vocabulary: graph.vocabulary, rowStarts, columns, counts };
}
