export { codeAdvice, describeLeftOut, readCodeColumn, type CodeColumn } from './column.js';
export { bareCode, conceptKey, isOfSystem, systemOf } from './concept-key.js';
export { readKeys } from './key-column.js';
export type { CodeProblem } from './reading.js';
export { canonicalSystem, knownSystems } from './system-names.js';
export { checkSystemRule, patternFault, placeCode, SystemRule } from './system-rule.js';
export { canonicalKey, categoryOf, currentKey, isMissing, missingMarks, readCode } from './systems.js';
export { Hierarchy } from './hierarchy.js';
export { parentOf } from './structure.js';
