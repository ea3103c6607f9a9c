export { cosine, readVectorBatches, searchShifted, type ConceptSpace, type Neighbour } from '@medvec/vectors';
