import { SystemRule } from '@medvec/codes';
import { OneOrMany, Options, Path } from '@medvec/core';
import Type, { type Static } from 'typebox';

const { Optional } = Type;
const Text = (description: string) => Optional(Type.String({ description }));

const bare = SystemRule('The code system, where the codes are bare; or how to tell it.');
const system = Optional(bare);
const twoSystems = Optional(
  Type.Union([...bare.anyOf, Type.Array(bare, { minItems: 2, maxItems: 2 })], {
    description:
      'The code system, where the codes are bare; or how to tell it; or one for each column of codes.',
  }),
);
const level = Optional(
  Type.Integer({
    minimum: 1,
    maximum: 4,
    description: 'The level of a multi-level CCS file. By default, 2.',
  }),
);

function columns(...roles: string[]) {
  const description = `In a plain table with more columns, those of the ${roles.join(', then the ')}.`;
  return Optional(Type.Array(Type.String(), { minItems: roles.length, maxItems: roles.length, description }));
}

const some = (description: string) => Optional(OneOrMany(Type.String({ minLength: 1 }), { description }));

function side(description: string) {
  return Optional(
    Options({ column: Text('The column, in a table that has more than two.'), system }, { description }),
  );
}

/** The schema of each reader's options. A plugin spreads the `properties` of one among its own. */
export const ontologyOptions = {
  labels: Options({
    path: Path(
      "A table of codes and their names, a publisher's file or its zip, OMOP's CONCEPT, or MRCONSO.RRF.",
    ),
    code: Text('The column of codes. By default `concept` or `code`, or the first.'),
    label: Text('The column of names. By default `label`, or the second of two.'),
    system,
  }),
  groups: Options({
    groups: Path("AHRQ's CCS or CCSR file, a phecode map, or a plain table of concepts and groups."),
    level,
    columns: columns('concept', 'group'),
    system,
  }),
  types: Options({
    types: Path('MRSTY.RRF, or a plain table of concepts and types.'),
    columns: columns('concept', 'type'),
    system,
  }),
  pairs: Options({
    pairs: Path(
      "Related pairs: a plain table (drug, then disease), the paper's or cui2vec's lists, or MRREL.RRF.",
    ),
    relation: Optional(
      OneOrMany(Type.String(), { description: 'The relation to take from MRREL.RRF, such as may_treat.' }),
    ),
    columns: columns('query', 'target'),
    system: twoSystems,
  }),
  ratings: Options({
    ratings: Path('A UMNSRS file, or a plain table of two concepts and a rating.'),
    columns: columns('first concept', 'second', 'rating'),
    system: twoSystems,
  }),
  hierarchy: Options({
    path: Path(
      "A table of children and their parents, an OBO file, or OMOP's CONCEPT_ANCESTOR or CONCEPT_RELATIONSHIP.",
    ),
    concepts: Optional(Path("With one of OMOP's tables: its CONCEPT, which gives the code of each id.")),
    columns: columns('child', 'parent'),
    system: twoSystems,
  }),
  terminology: Options({
    path: Path(
      "An OBO file, MedDRA's llt.asc, SNOMED CT's sct2_Description file, ICD-10-CM's order file, MRCONSO.RRF, or Athena's CONCEPT.",
    ),
    branch: some('Only these concepts of a published terminology, and all below them.'),
    domain: some(
      "Only these of Athena's domains, UMLS's semantic types, SNOMED CT's semantic tags, MedDRA's primary organ classes or OBO's namespaces.",
    ),
    source: some("Only these of Athena's vocabularies, UMLS's sources or OBO's prefixes."),
    language: some(
      "The languages of UMLS's names or Athena's synonyms. By default, ENG. For SNOMED CT, codes such as en, and by default all in the file.",
    ),
  }),
  map: Options({
    path: Path(
      "A table of pairs, a file of groups, a GEM, the paper's ingredient_all_ndcs.txt, the graph of medicine's " +
        '2b_concept_ID_to_CUI.txt, or UMLS: MRCONSO.RRF, or its folder to map NDCs too.',
    ),
    level,
    from: side('The codes to map. By default, the first column.'),
    to: side('The codes to map them to. By default, the second column, the groups, or CUIs through UMLS.'),
  }),
};

export type FileOf<Kind extends keyof typeof ontologyOptions> = Static<(typeof ontologyOptions)[Kind]>;
