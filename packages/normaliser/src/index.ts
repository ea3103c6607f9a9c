import { accuracy } from './accuracy.js';
import { bigru } from './models/bigru.js';
import { encoder } from './models/encoder.js';
import { ensemble } from './models/ensemble.js';
import { logistic } from './models/logistic.js';
import { ngrams } from './models/ngrams.js';

export { answerRows, answerTable, jsonLine } from './answers/answer-rows.js';
export { answerer, type Answer, type AnswerOptions, type Ranker } from './answers/answers.js';
export { listedPhrases, openPhrases, type PhraseRows } from './answers/phrase-file.js';
export { confusionsOf } from './confusions.js';
export { checkEntry, normaliserEntry, type NormaliserEntry } from './entry.js';
export { readFolds, type Fold } from './folds.js';
export { loadModel, saveModel } from './saved-model.js';
export { withThreshold } from './threshold.js';

export default [ngrams, logistic, bigru, encoder, ensemble, accuracy] as const;
