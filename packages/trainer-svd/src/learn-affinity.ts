import { isDeepStrictEqual } from 'node:util';
import { Gate, type Counting, type Graph, type Services, type WeightedSource } from '@medvec/sdk';
import { asMatrix, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { aboveChance } from './above-chance.js';
import type { AffinityOptions } from './affinity-options.js';
import { affinityBytes, affinityVectors, recount } from './affinity-vectors.js';
import { graphBytes, trainingGraph } from './training-graph.js';

/** The sources' pairs that are above chance, after the passes. */
export async function affinityGraph(
  sources: WeightedSource[],
  options: AffinityOptions,
  { kernels, signal, progress, log }: Services,
): Promise<Graph> {
  const recounted = (source: WeightedSource) => async (counting: Counting) => {
    const { passes, frequencyExponent } = options;
    if (source.recount && passes > 0) return source.recount(counting, { passes, frequencyExponent });
    let graph = await source.graph(counting);
    const corpus = passes > 0 ? await source.corpus?.() : undefined;
    // A source that counts for itself may number its concepts in another way than its bags do.
    if (!corpus || !isDeepStrictEqual(corpus.vocabulary.keys, graph.vocabulary.keys)) return graph;
    for (let pass = 0; pass < passes; pass++)
      graph = await recount(corpus, graph, { ...options, kernels, signal, progress });
    return graph;
  };
  const parts = sources.map((source) => ({ ...source, graph: recounted(source) }));
  return aboveChance(await trainingGraph(parts, (source) => countingOf(source, options), { signal, log }));
}

/** For estimates: the graph before the passes, and the bytes that counting holds. */
export async function estimateGraph(
  sources: WeightedSource[],
  options: AffinityOptions,
  { signal }: Services,
) {
  const counted = await trainingGraph(sources, (source) => countingOf(source, options), { signal });
  const graph = aboveChance(counted);
  const recounts = options.passes > 0 && sources.some(({ corpus }) => corpus) ? counted.counts.byteLength : 0;
  return { graph, bytes: graphBytes(counted) + recounts + graphBytes(graph) };
}

export function learnAffinity(
  graph: Graph,
  options: AffinityOptions & { dimensions: number },
  { kernels, random, signal, progress }: Services,
): Promise<Matrix> {
  const bytes = affinityBytes(graph, options.dimensions);
  const learn = async (workspace: Workspace) => {
    const settings = { ...options, random: random('basis'), signal, progress };
    const { data, rows, columns } = await affinityVectors(workspace, graph, settings);
    return asMatrix(data.slice(), rows, columns);
  };
  return kernels.withWorkspace(bytes, learn, 'Raise minPatients or lower dimensions.');
}

/** What to do about concepts that have no pair. */
export function adviceOnPairs(sources: WeightedSource[], options: AffinityOptions): string {
  const hasFloor = sources.some((source) => countingOf(source, options).minPairPatients > 1);
  return `${hasFloor ? 'Pairs below minPairPatients do not count. ' : ''}Larger bags, such as those of a longer interval, have more pairs.`;
}

/** The floor holds for each source alone, since two sources may have the same patient. */
function countingOf(
  { minPatients = Infinity }: WeightedSource,
  options: AffinityOptions,
): Required<Counting> {
  const { window, minPairPatients = new Gate().passes(minPatients) ? 2 : 1 } = options;
  return { per: 'bin', balanced: true, window, minPairPatients };
}
