export { expandQuery, type ExpandedConcept, type Query } from './expansion/expand-query.js';
export { saveExpansion } from './expansion/save-expansion.js';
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
