import { createEmbedding, InputError, message, total, Type } from '@medvec/sdk';
import type { Embedding, Graph, Log, WeightedSource } from '@medvec/sdk';
import { mergeGraphs } from '@medvec/sdk/graphs';
import type { Matrix } from '@medvec/sdk/kernels';
import { countOf, once } from '@medvec/sdk/unstable';
import { pairFloor } from './pair-floor.js';
import { filledRows } from './rows.js';

export const windowOption = Type.Integer({
  minimum: 1,
  default: 5,
  description: 'In text, how far apart two concepts may stand to count as a pair. Bags and counts ignore it.',
});

/** The sources' graphs as one, which has at least one concept. */
export async function trainingGraph(
  sources: WeightedSource[],
  graphOf: (source: WeightedSource) => Promise<Graph>,
  services: { signal: AbortSignal; log?: Log },
): Promise<Graph> {
  const parts = sources.map((source) => ({ graph: once(() => graphOf(source)), weight: source.weight }));
  const graph = await mergeGraphs(parts, services);
  if (graph.vocabulary.keys.length === 0) {
    throw new InputError('There are no concepts to train. Lower minPatients in the source.');
  }
  return graph;
}

/** Refuses sources in which no pair was counted. */
export function requirePairs(
  pairs: number,
  sources: WeightedSource[],
  options: { minPairPatients?: number },
): void {
  if (pairs > 0) return;
  const floor = Math.max(...sources.map((source) => pairFloor(source, options)));
  if (floor > 1) {
    throw new InputError(
      `No two concepts occur together in ${floor} patients or more, so there is nothing to learn from. ` +
        'In the source, lengthen the interval or add records. Or lower minPairPatients: at 1, the vectors ' +
        'can show what a single patient had.',
      { option: ['minPairPatients'] },
    );
  }
  throw new InputError(
    'No two concepts ever occur together, so there is nothing to learn from. ' +
      'In the source, lengthen the interval or lower minPatients.',
  );
}

export function checkDimensions(dimensions: number, { vocabulary }: GraphOutline): void {
  const size = vocabulary.keys.length;
  if (dimensions <= size) return;
  throw new InputError(
    `There are only ${countOf(size, 'concept')}, too few for ${dimensions} dimensions. ` +
      `Set dimensions to ${size} or fewer, or lower minPatients in the source.`,
    { option: ['dimensions'] },
  );
}

/** All that an estimate of memory need know of a graph. */
export interface GraphOutline extends Pick<Graph, 'vocabulary'> {
  rowStarts: { length: number };
  columns: { length: number };
}

export function graphBytes({ rowStarts, columns }: GraphOutline): number {
  return 4 * rowStarts.length + 12 * columns.length;
}

export function embeddingBytes({ vocabulary }: GraphOutline, dimensions: number): number {
  return 4 * vocabulary.keys.length * dimensions;
}

/** Copies the vectors out of the workspace. If any are all zeros, it says how many and gives the advice. */
export function embeddingOf(
  { vocabulary }: Pick<Graph, 'vocabulary'>,
  vectors: Matrix,
  log: Log,
  advice: string,
): Embedding {
  const zeros = vectors.rows - filledRows(vectors).length;
  if (zeros > 0) {
    log.warn(
      message`There is too little evidence to place ${total(zeros, 'concept')}. Each has a vector of zeros, and no neighbours. ${advice}`,
    );
  }
  return {
    ...createEmbedding(vocabulary.keys, vectors.data.slice(), vectors.columns),
    counts: vocabulary.counts,
  };
}
