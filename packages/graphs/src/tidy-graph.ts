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
