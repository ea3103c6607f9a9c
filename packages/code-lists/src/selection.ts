import { CodeIndex, CodePattern } from '@medvec/codes';
import type { ChosenSeeds } from './choose-seeds.js';

/** The codes that a list selects in the records: `codes`, and whatever is `included` and not `excluded`. */
export interface Selection {
  codes: readonly string[];
  included: readonly CodePattern[];
  excluded: readonly CodePattern[];
}

/** Each seed selects all below it too. So does a rejected code keep all below it out, unless a seed is among them. */
export function selectionOf({ seeds, avoided, included, excluded }: ChosenSeeds): Selection {
  const codes = [...seeds.keys()];
  const listed = new CodeIndex(codes);
  const rejected = [...avoided].map((key) => {
    const pattern = CodePattern.of(key);
    return listed.keysOf(pattern).length === 0 ? pattern : CodePattern.only(key);
  });
  return {
    codes,
    included: [...included, ...codes.map((key) => CodePattern.of(key))],
    excluded: [...excluded, ...rejected],
  };
}

/** Those of the keys that a pattern brings in, and none keeps out. */
export function fittingKeys({ included, excluded }: Selection, keys: Iterable<string>): Set<string> {
  const index = new CodeIndex(keys);
  const found = new Set(included.flatMap((pattern) => index.keysOf(pattern)));
  for (const key of excluded.flatMap((pattern) => index.keysOf(pattern))) found.delete(key);
  return found;
}
