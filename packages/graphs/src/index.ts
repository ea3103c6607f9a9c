export { apportionMentions } from './apportion-mentions.js';
export { buildGraph } from './build-graph.js';
export { combineGraphs, combineVocabularies } from './combine-graphs.js';
export { balanceSteps, countCooccurrences } from './count-cooccurrences.js';
export { countPatients } from './count-patients.js';
export { countsFiles, readManifest, type CountsManifest } from './counts-manifest.js';
export { checkPairs } from './pair-limit.js';
export { filterPairs } from './tidy-graph.js';
export { checkCountsFolder, writeCounts } from './write-counts.js';
