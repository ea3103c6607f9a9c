export {
  ontologyOptions,
  readGem,
  readGroups,
  readHierarchy,
  readMap,
  readPairs,
  readRatings,
  readTerminology,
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
  Terminology,
  TerminologyFile,
  Types,
} from '@medvec/ontologies';
