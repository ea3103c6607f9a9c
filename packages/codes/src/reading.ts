/** Why a value is not a code. The words follow a count, as in "12 malformed". */
export type CodeProblem =
  | 'malformed'
  | 'looks like ICD-10'
  | 'looks like ICD-9'
  | 'looks like ICD-10-CM'
  | 'likely a procedure'
  | 'system unclear'
  | 'leading zeros dropped'
  | 'ambiguous 10-digit NDC'
  | 'rounded by a spreadsheet';

/** A canonical code, or why there is none. */
export type Reading =
  { code: string; problem?: undefined } | { code?: undefined; problem: CodeProblem | 'missing' };

export interface CodeSystem {
  /** As OMOP spells it. */
  name: string;
  /** Other spellings, in lower case and without punctuation. */
  aliases?: RegExp;
  /** `text` is trimmed and in upper case. `dotted` says that the column writes its codes with their dots. */
  read(text: string, dotted: boolean): Reading;
  category?(code: string): string;
}

export const malformed: Reading = { problem: 'malformed' };
export const missing: Reading = { problem: 'missing' };
export const zerosDropped: Reading = { problem: 'leading zeros dropped' };

/** `250` and `00` as `250.00`. */
export function withDot(category: string, detail = ''): Reading {
  return { code: detail ? `${category}.${detail}` : category };
}

export function beforeDot(code: string): string {
  return code.split('.')[0];
}

/** pandas writes a column of whole numbers as `6809.0` once it has a gap. */
export function withoutZeroFraction(text: string): string {
  return text.replace(/^(\d+)\.0$/, '$1');
}
