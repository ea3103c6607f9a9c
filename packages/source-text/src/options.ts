import { OneOrMany, Options, Path, Type, type Static } from '@medvec/sdk';
import { SystemRule } from '@medvec/sdk/codes';

export const textOptions = Options({
  path: OneOrMany(Path('A text file or a glob.'), { description: 'Text files with one document a line.' }),
  system: Type.Optional(
    SystemRule(
      'The code system of bare codes, such as CUI; or how to tell it. Left out, the documents hold full keys or plain words.',
    ),
  ),
  minDocuments: Type.Integer({
    minimum: 1,
    default: 11,
    description: 'A concept or word that occurs in fewer documents is left out.',
  }),
});

export type TextOptions = Static<typeof textOptions>;
