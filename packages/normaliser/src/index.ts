import { accuracy } from './evaluation/accuracy.js';
import { mentions } from './evaluation/mentions.js';
import { bigru } from './models/bigru/bigru.js';
import { encoder } from './models/encoder/encoder.js';
import { ensemble } from './models/ensemble/ensemble.js';
import { logistic } from './models/logistic/logistic.js';
import { ngrams } from './models/ngrams/ngrams.js';

export { answerRows, answerTable, jsonLine, type AnsweredRow } from './answers/answer-rows.js';
export { answerer, type Answer, type AnswerOptions, type Ranker } from './answers/answers.js';
export { annotateRows, mentionLine, mentionTable } from './answers/mention-rows.js';
export { byDoubt, mergeRepeats } from './answers/review.js';
export { learnGlossary, textReader, type FittedModel } from './answers/text-reader.js';
export { openTexts } from './answers/text-rows.js';
export { bestAnswersOf } from './evaluation/best-answers.js';
export { confusionsOf } from './evaluation/confusions.js';
export { thresholdsOf } from './evaluation/thresholds.js';
export { checkEntry, normaliserEntry, type NormaliserEntry } from './data/entry.js';
export { readFolds, type Fold } from './data/folds.js';
export { wordingsOf } from './mentions/wordings.js';
export { loadModel, saveModel } from './storage/saved-model.js';

export default [ngrams, logistic, bigru, encoder, ensemble, accuracy, mentions] as const;
