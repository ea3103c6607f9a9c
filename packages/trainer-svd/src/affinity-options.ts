import { Gate, Options, Type, type Static } from '@medvec/sdk';
import { windowOption } from './training-graph.js';

export const usualDimensions = 200;

const upTo = (maximum: number, usual: number, description: string) =>
  Type.Number({ minimum: 0, maximum, default: usual, description });

// The defaults were chosen on the tuning half of the queries in bench/benchmarks/quality.ts.
export const affinityOptions = Options({
  dimensions: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 1000,
      description: `The length of each vector. Left out, it is ${usualDimensions}, or the number of concepts if that is less.`,
    }),
  ),
  passes: Type.Integer({
    minimum: 0,
    maximum: 10,
    default: 2,
    description:
      'How many times the bags are read again, to credit each mention to the co-occurring concepts that best explain it. A source that holds only counts ignores it.',
  }),
  minPairPatients: Type.Optional(
    Type.Integer({
      minimum: 1,
      description: `A pair that fewer of a source's patients (in text, documents) have is left out. By default 2, or 1 for a source whose minPatients or minDocuments is below ${new Gate().minPatients}.`,
    }),
  ),
  window: windowOption,
  frequencyExponent: upTo(
    1,
    0.8,
    "In the passes, a concept's share of a mention is divided by its total count to this power.",
  ),
  contextSmoothing: upTo(1, 0.75, "The power to which contexts' counts are raised in what chance expects."),
  saturation: Type.Number({
    minimum: 0.01,
    maximum: 1e6,
    default: 14,
    description: 'Affinity is linear up to about this many times chance, and logarithmic beyond.',
  }),
  rowWeightExponent: upTo(
    0.5,
    0.2,
    "A concept's weight in the factorisation is its total count to this power.",
  ),
  power: upTo(2, 0.6, 'The power of the singular values.'),
  smoothingWeight: upTo(
    100,
    2.2,
    "The weight of the co-occurring concepts' mean vector, where a concept's own has 1.",
  ),
  smoothingCountExponent: upTo(
    2,
    0.75,
    "In that mean, a concept is weighted by the pair's count to this power.",
  ),
  smoothingFrequencyExponent: upTo(
    2,
    0.2,
    "In that mean, a concept's weight is divided by its total count to this power.",
  ),
});

export type AffinityOptions = Static<typeof affinityOptions>;
