import { wordsOf } from '@medvec/text';

const fillers = new Set(
  'a an and of or the in to due with specified elsewhere classified uncomplicated'.split(' '),
);
/** The words by which ICD marks a code for what fits no other. */
const residuals = new Set(['other', 'unspecified', 'nos', 'nec']);

/** What a code's name says. */
export interface Meaning {
  /** Its words, less those of what it denies or leaves open. */
  claims: Set<string>;
  /** The words of what it denies. */
  denials: Set<string>;
  /** It denies something, or has no mention of it. */
  excludes: boolean;
  /** The ends of its ranges of numbers. */
  ranges: Set<string>;
  isOther: boolean;
  /** It is "other" or "unspecified", or denies something. */
  isResidual: boolean;
  /** It names several things, of which a patient may have any one. */
  isList: boolean;
}

const leftOpen =
  /\b(with or without|whether|without mention|not (stated|specified|elsewhere))\b[^,]*|(?<=unspecified site), extranodal.*/gi;
const denied = /\b(without|not|except)\b[^,]*/gi;

export function meaningOf(name: string): Meaning {
  const settled = name.replace(/(?<=\d),(?=\d{3})/g, '').replace(leftOpen, '');
  const stated = settled.replace(denied, '');
  return {
    claims: contentOf(stated),
    denials: contentOf((settled.match(denied) ?? []).join(' ')),
    excludes: /(?<!with or )\b(without|except)\b/i.test(name),
    ranges: contentOf((stated.match(/\w*\d ?- ?[a-z]?\d+/gi) ?? []).join(' ')),
    isOther: /\bother\b/i.test(stated),
    isResidual:
      /\b(without|not|except|whether)\b/i.test(name) ||
      /uncomplicated/i.test(name) ||
      wordsOf(name).some((word) => residuals.has(word)),
    isList: /\b(and|or)\b/i.test(stated.replace(/\b(other (and|or) unspecified|(and|or) other)\b/gi, '')),
  };
}

function contentOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => !fillers.has(word) && !residuals.has(word));
  return new Set(words.map((word) => word.replace(/s$/, '')));
}

/**
 * The alternatives whose names add nothing to the code's, and have every word of it that any of them has.
 * @param areKin Whether all are of one category, so that a word which all have is only that revision's way to say it.
 */
export function sameByName(
  own: Meaning,
  alternatives: ReadonlyMap<string, Meaning>,
  areKin: boolean,
): string[] {
  const all = [...alternatives.values()];
  const allHave = (part: 'claims' | 'denials', word: string) =>
    areKin && all.every((one) => one[part].has(word));
  const shared = [...own.claims].filter((word) => all.some(({ claims }) => claims.has(word)));
  // Half of a range, such as 19-24, is one case of it.
  const needed = [...shared, ...own.ranges];
  const isSame = ({ claims, denials, isList, isOther }: Meaning) =>
    needed.every((word) => claims.has(word)) &&
    [...claims].every((word) => own.claims.has(word) || allHave('claims', word)) &&
    [...denials].every((word) => !own.claims.has(word) && (own.excludes || allHave('denials', word))) &&
    // "Bone marrow" has all the words of "bone and bone marrow".
    (isList || !own.isList) &&
    (own.isOther || !isOther);
  const same = shared.length > 0 ? [...alternatives].filter(([, meaning]) => isSame(meaning)) : [];
  // Particular names with the same words differ in a way that words cannot tell, such as which eye is worse.
  return same.flatMap(([key, { isResidual }]) => (same.length === 1 || isResidual ? key : []));
}
