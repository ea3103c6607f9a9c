import { bigru } from './models/bigru/bigru.js';
import { encoder } from './models/encoder/encoder.js';
import { ensemble } from './models/ensemble/ensemble.js';
import { logistic } from './models/logistic/logistic.js';
import { ngrams } from './models/ngrams/ngrams.js';

export default [ngrams, logistic, bigru, encoder, ensemble] as const;
