import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { compareText, indexKeys, type Graph, type Vocabulary } from '@medvec/core';
import { LowerTriangle } from './lower-triangle.js';
import { checkPairs } from './pair-limit.js';

const rowsBetweenYields = 1024;

/** The union of the vocabularies with their mentions summed: the commonest first, ties by key. */
export function combineVocabularies(vocabularies: readonly Vocabulary[]): Vocabulary {
  const mentions = new Map<string, number>();
  for (const { keys, counts } of vocabularies) {
    keys.forEach((key, id) => mentions.set(key, (mentions.get(key) ?? 0) + counts[id]));
  }
  const entries = [...mentions].sort(([a, inA], [b, inB]) => inB - inA || compareText(a, b));
  return { keys: entries.map(([key]) => key), counts: Float64Array.from(entries, ([, count]) => count) };
}

/**
 * Sums the graphs' counts, each times its weight, so the parts of a data set add up to the whole. One graph
 * has nothing to be weighed against, and is returned as it is.
 */
export async function combineGraphs(
  parts: readonly { graph: Graph; weight: number }[],
  { signal }: { signal?: AbortSignal } = {},
): Promise<Graph> {
  if (parts.length === 1) return parts[0].graph;
  const vocabulary = combineVocabularies(parts.map(({ graph }) => graph.vocabulary));
  const idOf = indexKeys(vocabulary.keys);
  const triangle = new LowerTriangle(vocabulary);
  for (const { graph, weight } of parts) {
    const { rowStarts, columns, counts } = graph;
    const ids = Uint32Array.from(graph.vocabulary.keys, (key) => idOf.get(key)!);
    for (let row = 0; row < ids.length; row++) {
      triangle.open(ids[row]);
      for (let i = rowStarts[row]; i < rowStarts[row + 1]; i++) {
        const amount = weight * counts[i];
        if (amount > 0) triangle.add(ids[columns[i]], amount);
      }
      triangle.close();
      if (row % rowsBetweenYields === 0) {
        checkPairs(triangle.pairs, 'Together these sources have');
        await yieldToEvents();
        signal?.throwIfAborted();
      }
    }
  }
  return triangle.toGraph();
}
