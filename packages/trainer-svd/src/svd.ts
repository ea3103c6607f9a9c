import { definePlugin, inject, injectable, InputError, Options, tokens, Type } from '@medvec/sdk';
import type { Embedding, Graph, Services, Static, Trainer, WeightedSource } from '@medvec/sdk';
import type { Workspace } from '@medvec/sdk/kernels';
import { associationBytes, associationOperator, shiftedPmi } from './association.js';
import { minPairPatientsOption, pairFloor } from './pair-floor.js';
import {
  checkDimensions,
  embeddingBytes,
  embeddingOf,
  graphBytes,
  requirePairs,
  trainingGraph,
  windowOption,
} from './training-graph.js';
import { svdBytes, truncatedSvd, weighByPower } from './truncated-svd.js';

const options = Options({
  dimensions: Type.Integer({
    minimum: 1,
    maximum: 1000,
    default: 300,
    description: 'The length of each vector.',
  }),
  shift: Type.Number({
    exclusiveMinimum: 0,
    default: 1,
    description:
      'A pair is kept only if it occurs more than this many times as often as chance would have it.',
  }),
  smoothing: Type.Number({
    minimum: 0,
    maximum: 1,
    default: 1,
    description: "The power to which contexts' counts are raised. Below 1, rare contexts weigh less.",
  }),
  power: Type.Number({
    minimum: 0,
    maximum: 2,
    default: 0.5,
    description: 'The vectors are the left singular vectors times the singular values to this power.',
  }),
  per: Type.Enum(['bin', 'patient'], {
    default: 'bin',
    description: 'Count a pair once for each bag that holds both, or at most once a patient.',
  }),
  minPairPatients: minPairPatientsOption,
  window: windowOption,
});

@injectable()
class SvdTrainer implements Trainer {
  constructor(
    @inject(tokens.options) readonly options: SvdOptions,
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.random) readonly random: Services['random'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  async train(sources: WeightedSource[]): Promise<Embedding> {
    const { dimensions, shift, smoothing, power } = this.options;
    const graph = await this.graph(sources);
    const { kernels, signal, random, progress, log } = this;
    const factorise = async (workspace: Workspace) => {
      const pmi = shiftedPmi(graph, { shift, smoothing });
      const association = await associationOperator(workspace, graph, pmi, {
        symmetric: smoothing === 1,
        signal,
      });
      if (association.matrix.values.length === 0) {
        const message = `No pair occurs over ${shift} times as often as chance would have it. Lower shift.`;
        throw new InputError(message, { option: ['shift'] });
      }
      const factors = await truncatedSvd(workspace, association, {
        rank: dimensions,
        random: random('basis'),
        progress,
      });
      return embeddingOf(graph, weighByPower(factors, power), log, 'Lower shift, or lengthen the interval.');
    };
    return kernels.withWorkspace(
      this.workspaceBytes(graph),
      factorise,
      'Raise minPatients or lower dimensions.',
    );
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const graph = await this.graph(sources);
    return graphBytes(graph) + this.workspaceBytes(graph) + embeddingBytes(graph, this.options.dimensions);
  }

  private async graph(sources: WeightedSource[]): Promise<Graph> {
    const { dimensions, per, window } = this.options;
    const count = (source: WeightedSource) =>
      source.graph({ per, window, minPairPatients: pairFloor(source, this.options) });
    const graph = await trainingGraph(sources, count, this);
    requirePairs(graph.columns.length, sources, this.options);
    checkDimensions(dimensions, graph);
    return graph;
  }

  private workspaceBytes(graph: Graph): number {
    const { dimensions, smoothing } = this.options;
    return (
      (smoothing === 1 ? 1 : 2) * associationBytes(graph) + svdBytes(graph.vocabulary.keys.length, dimensions)
    );
  }
}

type SvdOptions = Static<typeof options>;

export const svd = definePlugin({
  kind: 'trainer',
  name: 'svd',
  description: 'The truncated SVD of shifted positive pointwise mutual information (MCECN-SVD).',
  options,
  create: (_, container) => container.resolve(SvdTrainer),
});
