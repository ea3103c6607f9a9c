import { isDeepStrictEqual } from 'node:util';
import { definePlugin, Gate, inject, injectable, tokens } from '@medvec/sdk';
import type {
  Counting,
  Embedding,
  Kernels,
  Log,
  Progress,
  RandomStreams,
  Trainer,
  WeightedSource,
} from '@medvec/sdk';
import { aboveChance } from './above-chance.js';
import { affinityOptions, usualDimensions, type AffinityOptions } from './affinity-options.js';
import { affinityBytes, affinityVectors, recount } from './affinity-vectors.js';
import { checkDimensions, embeddingBytes, embeddingOf, graphBytes, trainingGraph } from './training-graph.js';

@injectable()
class AffinityTrainer implements Trainer {
  constructor(
    @inject(tokens.options) private readonly options: AffinityOptions,
    @inject(tokens.kernels) private readonly kernels: Kernels,
    @inject(tokens.random) private readonly random: RandomStreams,
    @inject(tokens.log) private readonly log: Log,
    @inject(tokens.progress) private readonly progress: Progress,
    @inject(tokens.signal) private readonly signal: AbortSignal,
  ) {}

  async train(sources: WeightedSource[]): Promise<Embedding> {
    const { signal, progress } = this;
    const { graph, dimensions } = await this.plan(sources.map((source) => this.recounted(source)));
    const workspace = this.kernels.workspace(
      affinityBytes(graph, dimensions),
      'Raise minPatients or lower dimensions.',
    );
    try {
      const vectors = await affinityVectors(workspace, graph, {
        ...this.options,
        dimensions,
        random: this.random('basis'),
        signal,
        progress,
      });
      const hasFloor = sources.some((source) => this.countingOf(source).minPairPatients > 1);
      const advice = `${hasFloor ? 'Pairs below minPairPatients do not count. ' : ''}Lengthen the interval.`;
      return embeddingOf(graph, vectors, this.log, advice);
    } finally {
      await workspace.close();
    }
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const { counted, graph, dimensions } = await this.plan(sources);
    const recounts =
      this.options.passes > 0 && sources.some(({ corpus }) => corpus) ? counted.counts.byteLength : 0;
    const graphs = graphBytes(counted) + recounts + graphBytes(graph);
    return graphs + affinityBytes(graph, dimensions) + embeddingBytes(graph, dimensions);
  }

  private async plan(sources: WeightedSource[]) {
    const counted = await trainingGraph(sources, (source) => this.countingOf(source), this.signal);
    const { dimensions = Math.min(usualDimensions, counted.vocabulary.keys.length) } = this.options;
    checkDimensions(dimensions, counted);
    return { counted, graph: aboveChance(counted), dimensions };
  }

  /** The floor holds for each source alone, since two sources may have the same patient. */
  private countingOf({ minPatients = Infinity }: WeightedSource): Required<Counting> {
    const { window, minPairPatients = new Gate().passes(minPatients) ? 2 : 1 } = this.options;
    return { per: 'bin', balanced: true, window, minPairPatients };
  }

  private recounted(source: WeightedSource): WeightedSource {
    const { signal, progress } = this;
    const { passes } = this.options;
    const graph = async (counting: Counting) => {
      let graph = await source.graph(counting);
      const corpus = passes > 0 ? await source.corpus?.() : undefined;
      // A source that counts for itself may number its concepts in another way than its bags do.
      if (!corpus || !isDeepStrictEqual(corpus.vocabulary.keys, graph.vocabulary.keys)) return graph;
      for (let pass = 0; pass < passes; pass++)
        graph = await recount(corpus, graph, { ...this.options, signal, progress });
      return graph;
    };
    return { ...source, graph };
  }
}

export const affinity = definePlugin({
  kind: 'trainer',
  name: 'affinity',
  description:
    'The default: factorised co-occurrence, with each vector smoothed toward those of the concepts that occur with it.',
  options: affinityOptions,
  create: (_, container) => container.resolve(AffinityTrainer),
});
