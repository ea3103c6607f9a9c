import {
  createEmbedding,
  definePlugin,
  inject,
  injectable,
  Options,
  tokens,
  type Embedding,
  type Graph,
  type Log,
  type Progress,
  type RandomStreams,
  type Trainer,
  type WeightedSource,
} from '@medvec/core';
import { pow, type Kernels } from '@medvec/kernels';
import Type, { type Static } from 'typebox';
import { associationBytes, associationMatrix, associationOperator, rowSums } from './association.js';
import { centreRows, normaliseRows } from './rows.js';
import {
  checkDimensions,
  graphBytes,
  trainingGraph,
  warnOfZeroVectors,
  windowOption,
} from './training-graph.js';
import { svdBytes, truncatedSvd, weighByPower } from './truncated-svd.js';

const usualDimensions = 150;

const options = Options({
  dimensions: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 1000,
      description: `The length of each vector. Left out, it is ${usualDimensions}, or the number of concepts if that is less.`,
    }),
  ),
  window: windowOption,
});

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
    const { graph, dimensions, bytes } = await this.plan(sources);
    const { keys, counts } = graph.vocabulary;
    const workspace = this.kernels.workspace(bytes, 'Raise minPatients or lower dimensions.');
    try {
      const totals = rowSums(graph);
      const rowWeights = totals.map((total) => pow(total, 0.33 - 0.5));
      const columnWeights = totals.map((total) => pow(total, -0.27));
      const affinity = await associationOperator(
        workspace,
        graph,
        (count, a, b) => rowWeights[a] * Math.sqrt(count) * columnWeights[b],
        { symmetric: false, signal: this.signal },
      );
      const factors = await truncatedSvd(workspace, affinity, {
        rank: dimensions,
        random: this.random('basis'),
        onStep: (done, total) => this.progress('Factorising', done, total),
      });
      const own = weighByPower(factors, 0.5);
      normaliseRows(own);
      centreRows(own);
      normaliseRows(own);
      const company = await associationMatrix(
        workspace,
        graph,
        (count, a) => (1.6 * count) / totals[a],
        this.signal,
      );
      const vectors = workspace.matrix(keys.length, dimensions, own.data);
      await workspace.multiplySparse(vectors, company, own, { accumulate: true });
      normaliseRows(vectors);
      centreRows(vectors);
      warnOfZeroVectors(vectors, this.log, 'Lengthen the interval.');
      return { ...createEmbedding(keys, vectors.data.slice(), dimensions), counts };
    } finally {
      await workspace.close();
    }
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const { graph, dimensions, bytes } = await this.plan(sources);
    return graphBytes(graph) + bytes + 4 * graph.vocabulary.keys.length * dimensions;
  }

  private async plan(
    sources: WeightedSource[],
  ): Promise<{ graph: Graph; dimensions: number; bytes: number }> {
    const graph = await trainingGraph(
      sources,
      { per: 'bin', balanced: true, window: this.options.window },
      this.signal,
    );
    const size = graph.vocabulary.keys.length;
    const { dimensions = Math.min(usualDimensions, size) } = this.options;
    checkDimensions(dimensions, graph);
    return { graph, dimensions, bytes: 3 * associationBytes(graph) + svdBytes(size, dimensions) };
  }
}

type AffinityOptions = Static<typeof options>;

export const affinity = definePlugin({
  kind: 'trainer',
  name: 'affinity',
  description:
    'The default: factorised co-occurrence, with each concept drawn toward the company that it keeps.',
  options,
  create: (_, container) => container.resolve(AffinityTrainer),
});
