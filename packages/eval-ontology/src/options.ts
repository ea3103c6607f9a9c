import { Path, Type } from '@medvec/sdk';
import { ontologyOptions } from '@medvec/sdk/ontologies';

export const kOption = Type.Integer({
  minimum: 1,
  maximum: 1000,
  default: 40,
  description: 'How many nearest neighbours count.',
});

export const pairOptions = ontologyOptions.pairs.properties;

export const pairTypesOption = Type.Optional(
  Path(
    "MRSTY.RRF, or a plain table of concept keys and types. By default a concept's type is its code system.",
  ),
);
