// For a source that counts its own pairs
export {
  bagLimits,
  balanceSteps,
  buildGraph,
  checkPairs,
  countsFiles,
  readManifest,
  spillPairs,
  type CountsManifest,
  type PairFile,
} from '@medvec/graphs';
// For a trainer
export {
  apportionMentions,
  combineGraphs,
  combineVocabularies,
  countPatients,
  filterPairs,
  logLikelihoodRatio,
  mergeGraphs,
} from '@medvec/graphs';
