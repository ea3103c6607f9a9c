import { OneOrMany, Options, Type, type Static } from '@medvec/sdk';
import { ontologyOptions } from '@medvec/sdk/ontologies';
import { encoderOptions } from '@medvec/sdk/vectors';
import { affinityOptions } from '../affinity/options.js';
import { constants } from './constants.js';

export const informedOptions = Options({
  cover: Type.Enum(['records', 'labels'], {
    default: 'records',
    description:
      "Which codes get a vector: those that pass minPatients, or also every labelled code of the sources' systems.",
  }),
  hierarchy: Type.Optional(
    OneOrMany(ontologyOptions.hierarchy, {
      description: "Files of parents and children, beyond what the codes' structure shows.",
    }),
  ),
  encoder: Type.Optional(
    Options(encoderOptions.properties, {
      description:
        'A sentence transformer, to compare names by meaning too. Needs @huggingface/transformers.',
    }),
  ),
  bookShare: Type.Number({
    minimum: 0.05,
    maximum: 0.95,
    default: 0.62,
    description: "The code book's share of a cosine, for rare concepts. Common ones give it a fifth less.",
  }),
  halfTrust: Type.Number({
    minimum: 1,
    maximum: 1e9,
    default: 30,
    description: "The number of mentions at which a concept's own records count as much as its kin's.",
  }),
  ...affinityOptions.properties,
  dimensions: Type.Optional(
    Type.Integer({
      minimum: 2,
      maximum: 1000,
      description: `The length of each vector, of which the records take up to half. Left out, theirs grows with the number of concepts, and the code book has ${constants.bookDimensions}.`,
    }),
  ),
});

export type InformedOptions = Static<typeof informedOptions>;
