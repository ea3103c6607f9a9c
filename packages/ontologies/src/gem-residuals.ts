import { bareCode, parentOf, systemOf } from '@medvec/codes';

/** A residual code is for what the record leaves open, or for what no other code fits. */
export type Residual = 'unspecified' | 'other';

/** The characters that mark a residual code, at one place of the undotted codes that start in some way. */
type Convention = [start: RegExp, unspecified: string, other: string];

/** The first that fits what comes before a character holds. Exceptions come before the general rule. */
const conventions: Record<string, Convention[]> = {
  ICD10CM: [
    // The seventh is A for the first encounter, and 0 for no stage or fetus in particular.
    [/^.{6}$/, 'A0', ''],
    // Weeks, weights, ratios, scores and shares of the body are numbered in order.
    [/^(P0[57].+|Z3A.+|Z68.*|R297.*|T3[12].*|Y90)$/, '', ''],
    // These have a particular meaning where others have a residual code.
    [/^(A183|D12|E2831|E894|P293|S141.|T28|Z0[01].)$/, '', ''],
    // An 8 is a tumour of overlapping sites.
    [/^C[0-6]\d$/, '9', ''],
    // In lymphomas and joints, 8 and 9 are particular sites, or several.
    [/^C8[1-5].$/, '0', ''],
    [/^M(0\d|1[0-4A]|2[45]|4\d|5[0-4]|6[02]|8[014-9]|9[34]).$/, '0', ''],
    [/^M99.$/, '', '9'],
    [/^.{4}$/, '0X', '9'],
    [/^.{3}$|^.{5}$/, '9X', '8'],
  ],
  ICD9CM: [
    [/^(76[45].|V85.?|V213|94[89].?|8[0-9]\d)$/, '', ''],
    [/^(084|299.|335.|4141|455|745.|755[23]|88[0-7].|92[2-7].|95[56]|E0..|V53)$/, '', ''],
    [/^(20[0-2]|71\d|730).$/, '0', ''],
    [/^E.{3}$|^[^E].{2}$/, '9', '8'],
    [/^.{4}$/, '0', '9'],
  ],
  ICD9Proc: [
    [/^00/, '', ''],
    [/^(7[7-9]|80).$/, '0', '9'],
    [/^.{2,3}$/, '', '9'],
  ],
  // Each character of a procedure states something. Only a last Z, for no qualifier, does not.
  ICD10PCS: [[/^.{6}$/, 'Z', '']],
};

export function undotted(key: string): string {
  return bareCode(key).replace('.', '');
}

/** What each character of a code says from `start` on, or undefined if one of them names something in particular. */
export function residualsOf(key: string, start: number): Residual[] | undefined {
  const code = undotted(key);
  const marks: Residual[] = [];
  for (let at = start; at < code.length; at++) {
    const [, unspecified = '', other = ''] =
      conventions[systemOf(key)]?.find(([before]) => before.test(code.slice(0, at))) ?? [];
    if (unspecified.includes(code[at])) marks.push('unspecified');
    else if (other.includes(code[at])) marks.push('other');
    else return undefined;
  }
  return marks;
}

/** Whether an ICD-9 diagnosis is for "other" or "unspecified" forms. A last 0 is not: it may say "without". */
export function isResidualIcd9(key: string): boolean {
  return (
    systemOf(key) === 'ICD9CM' &&
    /[89]$/.test(key) &&
    residualsOf(key, undotted(key).length - 1) !== undefined
  );
}

/** Whether the last detail that an ICD-10-CM code gives is something in particular. */
export function endsInDetail(key: string): boolean {
  const stem = stemOf(key);
  return stem.includes('.') && !residualsOf(stem, undotted(stem).length - 1);
}

/** The parent of an ICD-10-CM code's stem. */
export function aboveLastDetail(key: string): string {
  return stemOf(parentOf(stemOf(key)) ?? key);
}

/** An ICD-10-CM code without its seventh character and the placeholders before that. */
function stemOf(key: string): string {
  return key.replace(/(\.\w{3})\w$/, '$1').replace(/\.?X+$/, '');
}
