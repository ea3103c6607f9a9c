import { OneOrMany, Options, Path } from '@medvec/core';
import Type, { type Static } from 'typebox';

export const textOptions = Options({
  path: OneOrMany(Path('A text file or a glob.'), { description: 'Text files with one document a line.' }),
  system: Type.Optional(
    Type.String({
      minLength: 1,
      description:
        'The code system of bare codes, such as CUI. Left out, the documents hold full keys or plain words.',
    }),
  ),
  minDocuments: Type.Integer({
    minimum: 1,
    default: 11,
    description: 'A concept or word that occurs in fewer documents is left out.',
  }),
});

export type TextOptions = Static<typeof textOptions>;
