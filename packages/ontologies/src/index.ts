export { readGem, type GemEvidence } from './gems.js';
export { readGroups, type GroupFile, type Groups } from './groups.js';
export { openLabels, type LabelFile, type Labels } from './labels.js';
export { readMap, type ConceptMap, type MapFile } from './maps.js';
export { ontologyOptions } from './options.js';
export { readPairs, type PairFile, type Pairs } from './pairs.js';
export { readRatings, type RatedPair, type RatingFile } from './ratings.js';
export type { ReadingServices } from './services.js';
export { readTypes, type TypeFile, type Types } from './types.js';
