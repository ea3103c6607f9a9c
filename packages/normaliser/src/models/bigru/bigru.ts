import { definePlugin, inject, injectable, InputError, Options, tokens, Type } from '@medvec/sdk';
import type { Static } from '@medvec/sdk';
import { AdaGrad } from '@medvec/sdk/unstable';
import { ModelServices } from '../../services.js';
import { RecurrentNetwork } from './recurrent-network.js';
import { checkWordOptions, predictionBatch, WordModel, wordOptions } from '../word-vectors/word-model.js';
import type { Predictor, Sentence } from '../word-vectors/word-model.js';
import type { WordVectors } from '../word-vectors/word-vectors.js';

const options = Options({
  ...wordOptions,
  units: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 2048,
      description: "The size of each direction's state. By default, 70% of the vectors' dimensions.",
    }),
  ),
  dropout: Type.Number({
    minimum: 0,
    exclusiveMaximum: 1,
    default: 0.1,
    description: 'The share of the last states that is dropped in training.',
  }),
  learningRate: Type.Number({
    exclusiveMinimum: 0,
    maximum: 10,
    default: 0.05,
    description: "AdaGrad's step size.",
  }),
  epochs: Type.Integer({ minimum: 1, default: 20, description: 'Passes over the distinct phrases.' }),
});

const batchSize = 32;

interface Weights {
  units: number;
  values: Float32Array;
}

@injectable()
class BiGru extends WordModel<Static<typeof options>, Weights> {
  constructor(
    @inject(tokens.options) settings: Static<typeof options>,
    @inject(ModelServices) services: ModelServices,
  ) {
    super(settings, services);
  }

  protected train(sentences: Sentence[], vectors: WordVectors, concepts: number): Promise<Weights> {
    const { dimensions } = vectors;
    const { units = Math.round(0.7 * dimensions), dropout, learningRate, epochs } = this.options;
    const shape = { dimensions, units, concepts };
    const random = this.services.random('training');
    return this.services.withWorkspace(RecurrentNetwork.bytes(shape, batchSize), async (workspace) => {
      const network = new RecurrentNetwork(workspace, vectors, shape);
      network.initialise(random);
      const optimiser = new AdaGrad(network.weights, learningRate, 1e-2);
      for (let epoch = 1; epoch <= epochs; epoch++) {
        random.shuffle(sentences);
        for (let start = 0; start < sentences.length; start += batchSize) {
          network.backpropagate(sentences.slice(start, start + batchSize), dropout, random);
          optimiser.step(network.gradient);
          await this.services.pause();
        }
        if (network.weights.some(Number.isNaN)) {
          throw new InputError('Training diverged. Lower `learningRate`.', { option: ['learningRate'] });
        }
        this.services.progress('Training the network', epoch, epochs);
      }
      return { units, values: network.weights.slice() };
    });
  }

  protected predictor({ units, values }: Weights, vectors: WordVectors, concepts: number): Predictor {
    const shape = { dimensions: vectors.dimensions, units, concepts };
    const workspace = this.services.lastingWorkspace(RecurrentNetwork.bytes(shape, predictionBatch));
    const network = new RecurrentNetwork(workspace, vectors, shape);
    network.weights.set(values);
    return (sentences, sums) => network.predict(sentences, sums);
  }
}

export const bigru = definePlugin({
  kind: 'normaliser',
  name: 'bigru',
  description: "A bidirectional GRU over a phrase's word vectors.",
  options,
  check: checkWordOptions,
  create: (_, container) => container.resolve(BiGru),
});
