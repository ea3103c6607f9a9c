import type { Language } from '@medvec/core';
import type { Dictionary, Link, Match } from './dictionary.js';
import type { Token } from './tokens.js';

/** The words and marks that join the items of a list. */
export const joinersOf = ({ conjunctions = [] }: Language): ReadonlySet<string> =>
  new Set([...conjunctions, ...'/,&']);

const longestConjunct = 3;

/**
 * The names that share words with a match: "breast cancer" in "breast and ovarian cancer", and "hepatitis C" in
 * "hepatitis B or C". Each runs from its own words to the shared ones.
 */
export function coordinated(
  tokens: readonly Token[],
  matches: readonly Match[],
  dictionary: Dictionary,
  joiners: ReadonlySet<string>,
): Match[] {
  const found: Match[] = [];
  matches.forEach((match, index) => {
    if (match.last - match.first < 2) return;
    const [before, after] = [matches[index - 1]?.last ?? 0, matches[index + 1]?.first ?? tokens.length];
    const own = tokens.slice(match.first, match.last);
    const leftwards = tokens.slice(before, match.first).reverse();
    for (const { distance, link } of conjuncts(leftwards, own.toReversed(), joiners, (words) =>
      dictionary.read(words.reverse()),
    )) {
      found.push({ first: match.first - distance, last: match.last, ...link });
    }
    for (const { distance, link } of conjuncts(tokens.slice(match.last, after), own, joiners, (words) =>
      dictionary.read(words),
    )) {
      // In "heart disease and lung function", the second word goes with what follows it.
      const isTail = own.some(({ word }) => word.kind === 'function') || own.at(-1)!.word.form.length <= 2;
      if (isTail) found.push({ first: match.first, last: match.last + distance, ...link });
    }
  });
  return found;
}

/** Walks away from a name, over conjunctions and the words between them, for as long as each makes a name with its start. */
function* conjuncts(
  outwards: Token[],
  name: Token[],
  joiners: ReadonlySet<string>,
  read: (tokens: Token[]) => Link | undefined,
) {
  for (let at = 0; joiners.has(outwards[at]?.word.lower);) {
    while (joiners.has(outwards[at]?.word.lower) || outwards[at]?.word.text === '-') at++;
    let link: Link | undefined;
    let length = Math.min(longestConjunct, outwards.length - at) + 1;
    while (!link && --length > 0) {
      const own = outwards.slice(at, at + length);
      if (own.at(-1)!.word.kind !== 'content' || own.some(({ word }) => joiners.has(word.lower))) continue;
      for (let shared = name.length - 1; !link && shared > 0; shared--)
        link = read([...name.slice(0, shared), ...own]);
    }
    if (!link) return;
    at += length;
    yield { distance: at, link };
  }
}

/** The items of a list, without what stands between them. */
export function itemsOf(tokens: readonly Token[], joiners: ReadonlySet<string>): Token[][] {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (joiners.has(token.word.lower)) items.push([]);
    else items.at(-1)!.push(token);
  }
  return items.filter((item) => item.some(({ word }) => word.kind === 'content'));
}

/** The ways to complete an item with the last words of the list or its first, the most words first. */
export function completionsOf(items: readonly Token[][], index: number): Token[][] {
  const [first, last, item] = [items[0], items.at(-1)!, items[index]];
  const heads =
    index < items.length - 1 ? last.slice(1).map((_, at) => [...item, ...last.slice(at + 1)]) : [];
  const starts = index > 0 ? first.slice(1).map((_, at) => [...first.slice(0, -1 - at), ...item]) : [];
  return [...heads, ...starts];
}
