// For a source that counts its own pairs
export { buildGraph, checkPairs, spillPairs, type PairFile } from '@medvec/graphs';
// For a trainer
export { combineGraphs, combineVocabularies, filterPairs, mergeGraphs } from '@medvec/graphs';
