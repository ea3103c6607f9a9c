import { definePlugin, servicesOf, type Graph } from '@medvec/sdk';
import { affinityOptions, usualDimensions } from './affinity-options.js';
import { affinityBytes } from './affinity-vectors.js';
import { adviceOnPairs, affinityGraph, estimateGraph, learnAffinity } from './learn-affinity.js';
import { checkDimensions, embeddingBytes, embeddingOf } from './training-graph.js';

export const affinity = definePlugin({
  kind: 'trainer',
  name: 'affinity',
  description:
    'The default: factorised co-occurrence, with each vector smoothed toward those of the concepts that occur with it.',
  options: affinityOptions,
  create(options, container) {
    const services = servicesOf(container);
    const dimensionsFor = (graph: Graph) => {
      const { dimensions = Math.min(usualDimensions, graph.vocabulary.keys.length) } = options;
      checkDimensions(dimensions, graph);
      return dimensions;
    };
    return {
      async train(sources) {
        const graph = await affinityGraph(sources, options, services);
        const vectors = await learnAffinity(
          graph,
          { ...options, dimensions: dimensionsFor(graph) },
          services,
        );
        return embeddingOf(graph, vectors, services.log, adviceOnPairs(sources, options));
      },
      async memory(sources) {
        const { graph, bytes } = await estimateGraph(sources, options, services);
        const dimensions = dimensionsFor(graph);
        return bytes + affinityBytes(graph, dimensions) + embeddingBytes(graph, dimensions);
      },
    };
  },
});
