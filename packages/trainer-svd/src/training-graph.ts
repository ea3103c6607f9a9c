import { countOf, createEmbedding, InputError, once, Type } from '@medvec/sdk';
import type { Counting, Embedding, Graph, Log, WeightedSource } from '@medvec/sdk';
import { mergeGraphs } from '@medvec/sdk/graphs';
import type { Matrix } from '@medvec/sdk/kernels';
import { filledRows } from './rows.js';

export const windowOption = Type.Integer({
  minimum: 1,
  default: 5,
  description: 'In text, how far apart two concepts may stand to count as a pair. Bags and counts ignore it.',
});

/** The sources' counts as one graph, which has at least one pair. */
export async function trainingGraph(
  sources: WeightedSource[],
  countingOf: (source: WeightedSource) => Counting,
  services: { signal: AbortSignal; log?: Log },
): Promise<Graph> {
  const parts = sources.map((source) => ({
    graph: once(() => source.graph(countingOf(source))),
    weight: source.weight,
  }));
  const graph = await mergeGraphs(parts, services);
  if (graph.vocabulary.keys.length === 0) {
    throw new InputError('There are no concepts to train. Lower minPatients in the source.');
  }
  const floor = Math.max(...sources.map((source) => countingOf(source).minPairPatients ?? 1));
  if (graph.columns.length === 0 && floor > 1) {
    throw new InputError(
      `No two concepts occur together in ${floor} patients or more, so there is nothing to learn from. ` +
        'In the source, lengthen the interval or add records. Or lower minPairPatients: at 1, the vectors ' +
        'can show what a single patient had.',
      { option: ['minPairPatients'] },
    );
  }
  if (graph.columns.length === 0) {
    throw new InputError(
      'No two concepts ever occur together, so there is nothing to learn from. ' +
        'In the source, lengthen the interval or lower minPatients.',
    );
  }
  return graph;
}

export function checkDimensions(dimensions: number, { vocabulary }: Graph): void {
  const size = vocabulary.keys.length;
  if (dimensions <= size) return;
  throw new InputError(
    `There are only ${countOf(size, 'concept')}, too few for ${dimensions} dimensions. ` +
      `Set dimensions to ${size} or fewer, or lower minPatients in the source.`,
    { option: ['dimensions'] },
  );
}

export function graphBytes({ rowStarts, columns, counts }: Graph): number {
  return rowStarts.byteLength + columns.byteLength + counts.byteLength;
}

export function embeddingBytes({ vocabulary }: Graph, dimensions: number): number {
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
      `Zero vectors were given to ${countOf(zeros, 'concept')} with no association to any other. ${advice}`,
    );
  }
  return {
    ...createEmbedding(vocabulary.keys, vectors.data.slice(), vectors.columns),
    counts: vocabulary.counts,
  };
}
