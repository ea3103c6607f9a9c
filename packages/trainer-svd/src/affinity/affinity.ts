import { definePlugin, inject, injectable, tokens } from '@medvec/sdk';
import type { Embedding, Services, Trainer, WeightedSource } from '@medvec/sdk';
import { checkDimensions, embeddingBytes, embeddingOf, type GraphOutline } from '../training-graph.js';
import { affinityBytes, affinityVectors } from './affinity-vectors.js';
import { shapeFor, withOwnDirections } from './dimensions.js';
import { estimateGraph } from './estimate-graph.js';
import { reliabilityOf } from './evidence.js';
import { adviceOnEvidence, evidencedGraph } from './evidenced-graph.js';
import { affinityOptions, type AffinityOptions } from './options.js';

@injectable()
class Affinity implements Trainer {
  constructor(
    @inject(tokens.options) readonly options: AffinityOptions,
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.random) readonly random: Services['random'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  async train(sources: WeightedSource[]): Promise<Embedding> {
    const evidenced = await evidencedGraph(sources, this.options, this);
    const { dimensions, rank } = this.shapeFor(evidenced.graph);
    const factors = await affinityVectors(evidenced, rank, this.options, this);
    const vectors = withOwnDirections(factors, reliabilityOf(evidenced), dimensions, this.random('own'));
    return embeddingOf(evidenced.graph, vectors, this.log, adviceOnEvidence(sources, this.options));
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const { graph, bytes } = await estimateGraph(sources, this.options, this);
    const { dimensions, rank } = this.shapeFor(graph);
    return bytes + affinityBytes(graph, rank) + embeddingBytes(graph, dimensions);
  }

  private shapeFor(graph: GraphOutline) {
    const { dimensions } = this.options;
    if (dimensions) checkDimensions(dimensions, graph);
    return shapeFor(graph.vocabulary.keys.length, dimensions);
  }
}

export const affinity = definePlugin({
  kind: 'trainer',
  name: 'affinity',
  description:
    'The default: factorised co-occurrence, weighted by its evidence. A concept of which little is known is near to nothing.',
  options: affinityOptions,
  create: (_, container) => container.resolve(Affinity),
});
