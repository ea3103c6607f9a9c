import { OneOrMany, Options, Path, Type, type Static } from '@medvec/sdk';
import { SystemRule } from '@medvec/sdk/codes';

export const graphOptions = Options({
  path: OneOrMany(Path('A folder, a file or a glob.'), {
    description:
      'Folders from `medvec counts`, which are merged; or the files of one edge list; or the graph of medicine.',
  }),
  system: Type.Optional(
    SystemRule(
      'The code system of bare codes in an edge list, such as CUI; or how to tell it. Left out, it holds full keys.',
    ),
  ),
  columns: Type.Optional(
    Type.Array(Type.String(), {
      minItems: 3,
      maxItems: 3,
      description: 'The columns of the two concepts and their count, where an edge list has others too.',
    }),
  ),
  ids: Type.Optional(Path('A table of id and code, where the edge list names concepts by ids of its own.')),
  names: Type.Optional(Path('A table of concept (or id) and name.')),
  mentions: Type.Optional(Path('A table of concept (or id) and how often it occurs.')),
});

export type GraphOptions = Static<typeof graphOptions>;
