export { cosine, readVectorBatches, searchShifted, type ConceptSpace, type Neighbour } from '@medvec/vectors';
// Sentence transformers
export { cachedModel, checkEncoder, encodeInBatches, encoderOptions, Transformers } from '@medvec/vectors';
export type { Encode, EncoderOptions, Pooling } from '@medvec/vectors';
