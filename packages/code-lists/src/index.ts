export { CodeBook } from './code-book.js';
export { expandQuery, type ExpandedConcept, type Query } from './expand-query.js';
export { readReview } from './read-review.js';
export { saveExpansion, type ListOptions } from './save-expansion.js';
export { toSql } from './sql-condition.js';
export { toValueSet, valueSetDescription, type ValueSet, type ValueSetOptions } from './value-set.js';
