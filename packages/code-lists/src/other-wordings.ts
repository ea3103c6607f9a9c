import { remember } from '@medvec/core';
import { foldedWords, wordOf } from '@medvec/text';
import type { CodeBook } from './code-book.js';

/** The endings by which medicine makes several words of one root: opium, opiate and opioid. */
const ending = /(?<=...)(?:oid|ate|um|us|ic|al|ous|ia|ism|itis|osis)$/;

/** A word that more names have is too common to stand for another. */
const mostNames = 20;

/**
 * The concepts whose names say a seed's words in another way. For `opioid`, those are the names
 * with a word of its root, such as "opiates". Where such names make up half of a parent's children, the other
 * children are taken as kinds of the same thing, and their own rare words, such as "heroin", find more.
 */
export function otherWordings(text: string, book: CodeBook): string[] {
  const { names, hierarchy } = book;
  const { keys } = book.finder;
  const wanted = foldedWords(text).map(rootsOf);
  const roots = new Map<string, string[]>();
  const hasRoot = (key: string, among: string[]) =>
    names
      .affirmedWords(key)
      .some((word) => remember(roots, word, () => rootsOf(word)).some((root) => among.includes(root)));
  const apart = new Set(names.scattering(text));
  const found = new Set(names.holding(text).filter((key) => !apart.has(key)));
  const kindred = new Set(
    keys.filter((key) => !found.has(key) && wanted.every((among) => hasRoot(key, among))),
  );

  const families = new Map<string, string[]>();
  for (const key of kindred)
    for (const parent of hierarchy.parentsOf(key)) families.set(parent, book.childrenOf(parent));
  const siblings = [...families.values()].flatMap((family) => {
    const others = family.filter((key) => !kindred.has(key) && !found.has(key));
    return others.length <= family.length / 2 ? others : [];
  });
  const known = new Set([...kindred, ...found].flatMap((key) => names.affirmedWords(key)));
  const kinds = new Set(
    siblings.flatMap((key) => {
      const own = names.affirmedWords(key).filter((word) => !known.has(word));
      return own.length === 1 && names.frequency(own[0]) <= mostNames ? own : [];
    }),
  );
  const ofKinds = keys.filter(
    (key) => !kindred.has(key) && names.affirmedWords(key).some((word) => kinds.has(word)),
  );
  return [...kindred, ...ofKinds];
}

function rootsOf(word: string): string[] {
  const { form, stem } = wordOf(word);
  return [stem, form.replace(ending, '')];
}
