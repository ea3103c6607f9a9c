import type { Language } from '@medvec/sdk';
import { remember, wordOf, type Word } from '@medvec/sdk/unstable';

/** How closely one word stands for another. */
export const [unlike, synonym, alike] = [0, 1, 2];

const lesions = [/iti[sc]$/, /oma(ta|tous)?$/, /os[ie]s$|otic$/, /(s?tomy|scopy|plasty)$/];
const lesionIn = ({ lower, form }: Word) =>
  lesions.findIndex((ending) => ending.test(lower) || ending.test(form));

const isAcronym = ({ text }: Word) => text.length <= 4 && /^\p{Lu}{2,4}$/u.test(text);

export class WordLikeness {
  /** By stem, the groups of synonyms that it is in. */
  private readonly groups = new Map<string, number[]>();

  constructor({ synonyms = [] }: Language) {
    synonyms.forEach((entries, group) => {
      for (const entry of entries)
        if (!/[ -]/.test(entry)) remember(this.groups, wordOf(entry).stem, () => []).push(group);
    });
  }

  /** @param a The word of a name. */
  of(a: Word, b: Word): number {
    if (isAcronym(a)) return a.lower === b.lower && b.text !== b.lower ? alike : unlike;
    if (a.form === b.form) return alike;
    if (a.form === `${b.form}ism`) return unlike;
    // An inflammation, a tumour or an operation is not the organ that it is named after.
    if (a.stem === b.stem || isNear(a.form, b.form)) return lesionIn(a) === lesionIn(b) ? alike : unlike;
    const [own, theirs] = [this.groups.get(a.stem), this.groups.get(b.stem)];
    return own && theirs && own.some((group) => theirs.includes(group)) ? synonym : unlike;
  }

  /** Whether two words are a third, written apart: "low set" and "lowset". */
  makeUp(first: Word | undefined, second: Word | undefined, whole: Word): boolean {
    if (!first || !second || !whole.lower.startsWith(first.lower)) return false;
    return wordOf(first.lower + second.lower).stem === whole.stem;
  }
}

/** Whether two words differ only by their endings, as "macrocephalic" and "macrocephaly" do, or by a slip of one letter. */
function isNear(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  if (shorter < 5 || a[0] !== b[0]) return false;
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  if (head >= 5 && head >= shorter - 2 && head >= Math.max(a.length, b.length) - 4) return true;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [x, y] = [a, b].map((word) => word.slice(head, word.length - tail));
  return (
    shorter > 5 && (x.length + y.length === 1 || (x.length === 2 && x === y[1] + y[0] && y.length === 2))
  );
}
