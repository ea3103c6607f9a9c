import { bareCode, conceptKey, systemOf } from './concept-key.js';
import { knownSystems } from './system-names.js';

/** `250.00` is under `250.0`, which is under its category, `250`. */
function lessOneDecimal(code: string): string | undefined {
  return code.includes('.') ? code.slice(0, -1).replace(/\.$/, '') : undefined;
}

/** For a system whose levels are the starts of a code that have these lengths. */
function levels(...lengths: number[]) {
  return (code: string) => {
    const length = lengths.findLast((length) => length < code.length);
    return length === undefined ? undefined : code.slice(0, length);
  };
}

const parents = new Map([
  ['ICD9CM', lessOneDecimal],
  ['ICD9Proc', lessOneDecimal],
  ['ICD10CM', lessOneDecimal],
  ['ICD10', lessOneDecimal],
  ['ICD10PCS', levels(1, 2, 3, 4, 5, 6)],
  // The labeller, in the first five digits, says nothing of what a drug is.
  ['NDC', levels(9)],
  ['ATC', levels(1, 3, 4, 5)],
]);

/** The key one level up, where a code's structure shows it. A code with a suffix is under the plain code. */
export function parentOf(key: string): string | undefined {
  const [system, code] = [systemOf(key), bareCode(key)];
  if (knownSystems.includes(system) && code.includes('/')) return key.slice(0, key.indexOf('/'));
  const parent = parents.get(/^atc$/i.test(system) ? 'ATC' : system)?.(code);
  return parent && conceptKey(system, parent);
}
