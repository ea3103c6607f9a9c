// A whole column at once, which is how lost zeros and the wrong revision show
export { describeLeftOut, lostZeros, readCodeColumn, type CodeColumn } from '@medvec/codes';
// One cell or key
export { categoryOf, currentKey, isMissing, missingMarks, readCode } from '@medvec/codes';
// Codes, categories, prefixes, ranges and wildcards, as people type them
export { CodeIndex, type CodePattern } from '@medvec/codes';
// What lies under what
export { Hierarchy, parentOf } from '@medvec/codes';
// FHIR's names for the systems
export { fhirUris } from '@medvec/codes';
// The option `system`
export {
  canonicalSystem,
  checkSystemRule,
  knownSystems,
  patternFault,
  placeCode,
  SystemRule,
} from '@medvec/codes';
