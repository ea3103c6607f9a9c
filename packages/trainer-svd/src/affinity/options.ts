import { Options, Type, type Static } from '@medvec/sdk';
import { minPairPatientsOption } from '../pair-floor.js';
import { windowOption } from '../training-graph.js';
import { mostFactors, ownDimensions } from './dimensions.js';

const upTo = (maximum: number, usual: number, description: string) =>
  Type.Number({ minimum: 0, maximum, default: usual, description });

// The defaults were chosen on the tuning half of the queries in bench/benchmarks/quality.ts.
export const affinityOptions = Options({
  dimensions: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 1000,
      description: `The length of each vector. Left out, it grows with the number of concepts, up to ${mostFactors + ownDimensions}.`,
    }),
  ),
  passes: Type.Integer({
    minimum: 0,
    maximum: 10,
    default: 2,
    description:
      'How many times the bags are read again, to credit each mention to the co-occurring concepts that best explain it. For a source that holds only counts, one pass is estimated from them.',
  }),
  minPairPatients: minPairPatientsOption,
  window: windowOption,
  frequencyExponent: upTo(
    1,
    0.7,
    "In the passes, a concept's share of a mention is divided by its total count to this power.",
  ),
  contextSmoothing: upTo(1, 0.55, "The power to which contexts' counts are raised in what chance expects."),
  saturation: Type.Number({
    minimum: 0.01,
    maximum: 1e6,
    default: 5,
    description: 'Affinity is linear up to about this many times chance, and logarithmic beyond.',
  }),
  rowWeightExponent: upTo(
    0.5,
    0.15,
    "A concept's weight in the factorisation is its total count to this power.",
  ),
  power: upTo(2, 0.75, 'The power of the singular values.'),
  smoothingWeight: upTo(
    100,
    1.8,
    "The weight of the mean vector of other systems' co-occurring concepts, where a concept's own has 1. Its own system's have less.",
  ),
  smoothingCountExponent: upTo(
    2,
    1,
    "In that mean, a concept is weighted by the pair's count to this power.",
  ),
  smoothingFrequencyExponent: upTo(
    2,
    0.3,
    "In that mean, a concept's weight is divided by its total count to this power.",
  ),
});

export type AffinityOptions = Static<typeof affinityOptions>;
