// A whole column at once, which is how lost zeros and the wrong revision show
export { describeLeftOut, readCodeColumn, type CodeColumn } from '@medvec/codes';
// One cell or key
export { categoryOf, isMissing, readCode } from '@medvec/codes';
// What lies under what
export { Hierarchy, parentOf } from '@medvec/codes';
// The option `system`
export { canonicalSystem, knownSystems, SystemRule } from '@medvec/codes';
