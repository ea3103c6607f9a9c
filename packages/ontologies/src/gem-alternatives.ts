import { bareCode, categoryOf } from '@medvec/codes';
import { compareText, remember, wordsOf } from '@medvec/core';

const fillers = new Set(
  'a an and of or the in to due with specified elsewhere classified uncomplicated'.split(' '),
);
/** The words by which ICD marks a code for what fits no other. */
const residuals = new Set(['other', 'unspecified', 'nos', 'nec']);

/**
 * Chooses among a code's alternatives. Each test narrows what the one before has left: the most patients, the
 * likest name, the chapter that the code's category goes to, and how ICD numbers its residual codes.
 */
export function chooseAlternative(
  lists: ReadonlyMap<string, string[][]>,
  patients: ReadonlyMap<string, number> = new Map(),
  labels: ReadonlyMap<string, string> = new Map(),
): (key: string, alternatives: string[]) => string {
  const chapters = chapterVotes(lists);
  return (key, alternatives) => {
    const scores = [
      (target: string) => patients.get(target) ?? 0,
      ...likenessTo(key, alternatives, labels),
      (target: string) => chapters.get(categoryOf(key))!.get(chapterOf(target))!,
    ];
    const left = scores.reduce((targets, score) => {
      const best = Math.max(...targets.map(score));
      return targets.filter((target) => score(target) === best);
    }, alternatives);
    return left.toSorted(residualFirst)[0];
  };
}

/** A name should say all that the code's own says, be a residual one, of the same kind, and add the least. */
function likenessTo(
  key: string,
  alternatives: string[],
  labels: ReadonlyMap<string, string>,
): ((target: string) => number)[] {
  // A dictionary that lacks some of them would favour those that it has.
  if (![key, ...alternatives].every((code) => labels.has(code))) return [];
  const marks = (code: string) => wordsOf(labels.get(code)!).filter((word) => residuals.has(word));
  const claims = (code: string) => {
    // What a name denies or leaves open, it does not claim.
    const stated = labels.get(code)!.replace(/\b(without|not|except|whether)\b[^,]*/gi, '');
    const words = wordsOf(stated).filter((word) => !fillers.has(word) && !residuals.has(word));
    return [...new Set(words.map((word) => word.replace(/s$/, '')))];
  };
  const own = claims(key);
  const shared = (target: string) => claims(target).filter((word) => own.includes(word)).length;
  if (!alternatives.some(shared)) return [];
  return [
    shared,
    (target) => Number(marks(target).length > 0),
    (target) => Number(marks(target).some((word) => marks(key).includes(word))),
    (target) => -claims(target).length,
  ];
}

function chapterOf(key: string): string {
  return bareCode(key)[0];
}

/** For each category, how many of its codes may go to each chapter. */
function chapterVotes(lists: ReadonlyMap<string, string[][]>) {
  const votes = new Map<string | undefined, Map<string, number>>();
  for (const [key, own] of lists) {
    const tally = remember(votes, categoryOf(key), () => new Map<string, number>());
    for (const chapter of new Set(own.flat().map(chapterOf)))
      tally.set(chapter, (tally.get(chapter) ?? 0) + 1);
  }
  return votes;
}

/** The first category, the highest character after it, then the lowest, then the highest: `E78.5`, `E78.00`, `J45.909`. */
function residualFirst(a: string, b: string): number {
  const [x, y] = [a, b].map((key) => {
    const category = categoryOf(key) ?? key;
    return [category, ...key.slice(category.length).replace('.', '')];
  });
  // A diagnosis's seventh character starts with the first encounter, and a procedure's ends with no qualifier.
  const directions = [1, -1, 1, -1, a.startsWith('ICD10PCS') ? -1 : 1];
  return (
    directions.map((direction, at) => direction * compareText(x[at] ?? '', y[at] ?? '')).find(Boolean) ?? 0
  );
}
