export { writeEvents } from './events.js';
export { writeFeatures, type FeatureOptions, type FeatureTotals } from './features.js';
export {
  knownBefore,
  wholeHistories,
  type EventBatches,
  type Histories,
  type IndexDate,
  type IndexDays,
} from './histories.js';
export { PatientIndex, type ConceptMatch, type SimilarPatient } from './patient-index.js';
