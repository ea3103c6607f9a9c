import { canonicalKey, parentOf, systemOf } from '@medvec/codes';
import { compareText } from '@medvec/core';
import { meaningOf, sameByName } from './gem-names.js';
import { aboveLastDetail, endsInDetail, isResidualIcd9, residualsOf, undotted } from './gem-residuals.js';

/** What may tell alternatives apart, besides their codes. */
export interface Clues {
  patients?: ReadonlyMap<string, number>;
  labels?: ReadonlyMap<string, string>;
}

/**
 * What may stand for a code without saying more than it does: the alternative that is the same thing, or else a
 * residual one, or else the ancestor of them all. Undefined if they have none.
 */
export function chooseAlternative(
  key: string,
  alternatives: readonly string[],
  { patients, labels }: Clues,
): string | undefined {
  if (alternatives.length === 1) return alternatives[0];
  const ancestor = sharedAncestor(alternatives);
  // A dictionary that lacks some of them would favour those that it has.
  const isNamed = [key, ...alternatives].every((code) => labels?.has(code));
  const meanings = new Map(isNamed ? alternatives.map((code) => [code, meaningOf(labels!.get(code)!)]) : []);
  const same = isNamed ? sameByName(meaningOf(labels!.get(key)!), meanings, ancestor !== undefined) : [];

  const shared = sharedLength(alternatives);
  const marksOf = (target: string) => (ancestor ? residualsOf(target, shared) : undefined);
  const residual = alternatives.filter(
    (target) => marksOf(target) && meanings.get(target)?.isResidual !== false,
  );
  // "Other" says that it is none of the rest, and "unspecified" not even that.
  const rank = (target: string) =>
    marksOf(target)
      ?.map((mark) => Number(mark === 'other'))
      .join('') ?? '2';
  const [best] = (same.length > 0 ? same : residual).sort(
    (a, b) =>
      (patients?.get(b) ?? 0) - (patients?.get(a) ?? 0) || compareText(rank(a), rank(b)) || compareText(b, a),
  );
  return best ?? ancestor;
}

/** Whether a code's only target may be just one case of it, as bipolar II is of "other bipolar disorders". */
export function mayBeOneCase(key: string, target: string): boolean {
  return isResidualIcd9(key) && systemOf(target) === 'ICD10CM' && endsInDetail(target);
}

/** Such a target if its name shows it to be residual too, or else its parent. */
export function generalise(target: string, { labels }: Clues): string {
  const name = labels?.get(target);
  return name && /\bother\b[^,]*$/i.test(name) ? target : aboveLastDetail(target);
}

/** The nearest that is written as a code: not one that ends in a placeholder, nor part of a procedure's row. */
export function sharedAncestor(keys: readonly string[]): string | undefined {
  const shared = sharedLength(keys);
  for (let key: string | undefined = keys[0]; key; key = parentOf(key)) {
    const isPadded = systemOf(key) === 'ICD10CM' && key.endsWith('X');
    if (undotted(key).length <= shared && !isPadded && canonicalKey(key) === key) return key;
  }
  return undefined;
}

function sharedLength(keys: readonly string[]): number {
  const [first, ...others] = keys.map(undotted);
  let length = 0;
  while (length < first.length && others.every((code) => code[length] === first[length])) length++;
  return length;
}
