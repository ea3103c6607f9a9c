import { OneOrMany, Path } from '@medvec/core';
import Type from 'typebox';

export const kOption = Type.Integer({
  minimum: 1,
  maximum: 1000,
  default: 40,
  description: 'How many nearest neighbours count.',
});

export const systemOption = Type.Optional(
  Type.String({ description: 'The code system of a plain table, where its codes are bare.' }),
);

export const pairSystemsOption = Type.Optional(
  Type.Union([Type.String(), Type.Array(Type.String(), { minItems: 2, maxItems: 2 })], {
    description:
      'The code system of a plain table, where its codes are bare, or one for each column of codes.',
  }),
);

export function columnsOption(...roles: string[]) {
  return Type.Optional(
    Type.Array(Type.String(), {
      minItems: roles.length,
      maxItems: roles.length,
      description: `In a plain table with more columns, those of the ${roles.join(', then the ')}.`,
    }),
  );
}

export const pairOptions = {
  pairs: Path(
    "Related pairs: a plain table (drug, then disease), the paper's or cui2vec's lists, or MRREL.RRF.",
  ),
  relation: Type.Optional(
    OneOrMany(Type.String(), { description: 'The relation to take from MRREL.RRF, such as may_treat.' }),
  ),
  columns: columnsOption('query', 'target'),
  system: pairSystemsOption,
};

export const pairTypesOption = Type.Optional(
  Path(
    "MRSTY.RRF, or a plain table of concept keys and types. By default a concept's type is its code system.",
  ),
);
