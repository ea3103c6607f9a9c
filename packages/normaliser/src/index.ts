import { accuracy } from './accuracy.js';
import { ensemble } from './models/ensemble.js';
import { ngrams } from './models/ngrams.js';

export { confusionsOf } from './confusions.js';
export { checkEntry, normaliserEntry, type NormaliserEntry } from './entry.js';
export { readFolds, type Fold } from './folds.js';
export { mostCandidates } from './learning/shortlist.js';
export { longestPhrase } from './lexical/words.js';
export { loadModel, saveModel } from './saved-model.js';
export { withThreshold } from './threshold.js';

export default [ngrams, ensemble, accuracy] as const;
