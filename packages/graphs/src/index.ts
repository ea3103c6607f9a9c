export { buildGraph } from './build-graph.js';
export { combineGraphs, combineVocabularies } from './combine-graphs.js';
export { countCooccurrences } from './count-cooccurrences.js';
