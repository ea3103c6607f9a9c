import { Options, Type, type Static } from '@medvec/sdk';

export const skipgramOptions = Options({
  loss: Type.Enum(['hierarchical-softmax', 'negative-sampling'], {
    default: 'negative-sampling',
    description: 'How a concept is told from those that did not occur.',
  }),
  dimensions: Type.Integer({
    minimum: 1,
    maximum: 4096,
    default: 300,
    description: 'The length of each vector.',
  }),
  negatives: Type.Integer({
    minimum: 1,
    maximum: 1000,
    default: 20,
    description: 'For negative sampling: how many random concepts each pair is set against.',
  }),
  window: Type.Integer({
    minimum: 1,
    maximum: 1000,
    default: 20,
    description: 'How far apart two concepts of a sequence or shuffled bag may stand, as in word2vec.',
  }),
  epochs: Type.Integer({
    minimum: 1,
    default: 5,
    description: 'Passes over the bags. Not used with sampled edges.',
  }),
  subsample: Type.Number({
    minimum: 0,
    maximum: 1,
    default: 0.001,
    description:
      'Thins out concepts commoner than about this share, as in word2vec. 0 keeps all. Not used with sampled edges.',
  }),
  samples: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 1e12,
      description:
        'Learn from this many edges, drawn by weight from the co-occurrence graph, in place of the bags. ' +
        'Where a source has only counts, the default is 100 a pair, from a million to a billion.',
    }),
  ),
  learningRate: Type.Number({
    exclusiveMinimum: 0,
    maximum: 1,
    default: 0.025,
    description: 'The rate at the start. It falls in a straight line to 0.4% of this.',
  }),
});

export type SkipgramOptions = Static<typeof skipgramOptions>;
