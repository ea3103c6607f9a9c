export { codeAdvice, describeLeftOut, readCodeColumn, type CodeColumn } from './column.js';
export type { CodeProblem } from './reading.js';
export {
  canonicalKey,
  canonicalSystem,
  categoryOf,
  isMissing,
  knownSystems,
  missingMarks,
  readCode,
} from './systems.js';
