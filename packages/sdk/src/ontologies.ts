export {
  ontologyOptions,
  readGem,
  readGroups,
  readHierarchy,
  readMap,
  readPairs,
  readRatings,
  readTypes,
} from '@medvec/ontologies';
export type {
  ConceptMap,
  GemEvidence,
  Groups,
  Labels,
  PairFile,
  Pairs,
  ReadingServices,
  Types,
} from '@medvec/ontologies';
