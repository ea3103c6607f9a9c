import { remember, sumOf } from '@medvec/core';
import type { NameIndex } from '@medvec/text';

/** Two names are alike from this share of words in common, each weighted by its rarity. */
const leastLikeness = 1 / 3;

/** A word in fewer than one in 50 of all names says something of a concept. */
const leastRarity = Math.log(50);

/** Tells whether a key's name is like that of any of these, or has a distinctive word that most of them have. */
export function likeAny(keys: readonly string[], names: NameIndex): (key: string) => boolean {
  const wordsIn = (key: string) => [...new Set(names.affirmedWords(key))];
  const weigh = (words: string[]) => sumOf(words.map((word) => names.rarity(word)));
  const holders = new Map<string, string[]>();
  for (const key of keys) for (const word of wordsIn(key)) remember(holders, word, () => []).push(key);
  const squares = new Map(keys.map((key) => [key, weigh(wordsIn(key))]));
  const isTheme = (word: string) =>
    (holders.get(word)?.length ?? 0) > Math.max(1, keys.length / 2) && names.rarity(word) > leastRarity;
  return (key) => {
    if (wordsIn(key).some(isTheme)) return true;
    const products = new Map<string, number>();
    for (const word of wordsIn(key))
      for (const other of holders.get(word) ?? [])
        products.set(other, (products.get(other) ?? 0) + names.rarity(word));
    const own = weigh(wordsIn(key));
    return [...products].some(
      ([other, product]) => product >= leastLikeness * Math.sqrt(own * squares.get(other)!),
    );
  };
}
