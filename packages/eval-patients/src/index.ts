import { maskedConcept } from './masked/masked-concept.js';
import { membership } from './membership.js';
import { prediction } from './prediction/prediction.js';

export default [maskedConcept, prediction, membership] as const;
