export { CodeBook } from './expansion/code-book.js';
export { expandQuery, type ExpandedConcept, type Query } from './expansion/expand-query.js';
export { readReview } from './expansion/read-review.js';
export { saveExpansion, type ListOptions } from './expansion/save-expansion.js';
export { toSql } from './expansion/sql-condition.js';
export {
  toValueSet,
  valueSetDescription,
  type ValueSet,
  type ValueSetOptions,
} from './expansion/value-set.js';
export { writeEvents } from './patients/events.js';
export { writeFeatures, type FeatureOptions, type FeatureTotals } from './patients/features.js';
export { knownBefore, type Histories, type IndexDays } from './patients/histories.js';
export { PatientIndex, type ConceptMatch, type SimilarPatient } from './patients/patient-index.js';
