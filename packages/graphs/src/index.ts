export { combineGraphs, combineVocabularies } from './combine-graphs.js';
export { countCooccurrences } from './count-cooccurrences.js';
