import { bareCode, categoryOf, compareText, remember, wordsOf } from '@medvec/core';

/** Words that say nothing of what a code is for. */
const fillers = new Set([
  'and',
  'or',
  'of',
  'the',
  'a',
  'an',
  'in',
  'to',
  'other',
  'unspecified',
  'specified',
  'not',
  'elsewhere',
  'classified',
]);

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
  const words = (key: string) => new Set(wordsOf(labels.get(key) ?? '').filter((word) => !fillers.has(word)));
  return (key, alternatives) => {
    const own = [...words(key)];
    // A dictionary that lacks some of them would favour those that it has.
    const areNamed = alternatives.every((target) => labels.has(target));
    const scores: ((target: string) => number)[] = [
      (target) => patients.get(target) ?? 0,
      (target) => (areNamed ? own.filter((word) => words(target).has(word)).length : 0),
      (target) => chapters.get(categoryOf(key))!.get(chapterOf(target))!,
    ];
    const left = scores.reduce((targets, score) => {
      const best = Math.max(...targets.map(score));
      return targets.filter((target) => score(target) === best);
    }, alternatives);
    return left.toSorted(residualFirst)[0];
  };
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
