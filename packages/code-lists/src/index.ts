export { chooseSeeds } from './choose-seeds.js';
export { CodeBook } from './code-book.js';
export { expandQuery, type ExpandedConcept, type Query } from './expand-query.js';
export { finalRows, type ListRow } from './list-origin.js';
export { PatientConcepts, type ListTotals } from './patient-concepts.js';
export { noReview, readReview } from './read-review.js';
export { isReviewTable, saveExpansion, type ListOptions } from './save-expansion.js';
export { toSql } from './sql-condition.js';
export { toValueSet, valueSetDescription, type ValueSet, type ValueSetOptions } from './value-set.js';
