import { accuracy } from './evaluation/accuracy.js';
import { bigru } from './models/bigru/bigru.js';
import { encoder } from './models/encoder/encoder.js';
import { ensemble } from './models/ensemble/ensemble.js';
import { logistic } from './models/logistic/logistic.js';
import { ngrams } from './models/ngrams/ngrams.js';

export { answerRows, answerTable, jsonLine } from './answers/answer-rows.js';
export { answerer, type Answer, type AnswerOptions, type Ranker } from './answers/answers.js';
export { listedPhrases, openPhrases, type PhraseRows } from './answers/phrase-file.js';
export { confusionsOf } from './evaluation/confusions.js';
export { checkEntry, normaliserEntry, type NormaliserEntry } from './data/entry.js';
export { readFolds, type Fold } from './data/folds.js';
export { loadModel, saveModel } from './storage/saved-model.js';
export { withThreshold } from './answers/threshold.js';

export default [ngrams, logistic, bigru, encoder, ensemble, accuracy] as const;
