// The half of the queries on which the trainers' settings were chosen, and the other.

import { compareText, Random, remember, sumOf } from '@medvec/core';

/** Tells whether a key is in the tuning half. A group goes whole, by the key of its first member. */
export function halves(groups: ReadonlyMap<string, string> = new Map()): (key: string) => boolean {
  const firstMembers = new Map<string, string>();
  for (const key of [...groups.keys()].sort(compareText)) remember(firstMembers, groups.get(key)!, () => key);
  return (key) => new Random(1, 'half', firstMembers.get(groups.get(key)!) ?? key).float() < 0.5;
}

/** Three columns of a table. */
export function meansByHalf(
  keys: readonly string[],
  values: ArrayLike<number>,
  isForTuning: (key: string) => boolean,
) {
  const all = Array.from(values);
  const half = (tuning: boolean) => {
    const own = all.filter((_, index) => isForTuning(keys[index]) === tuning);
    return `${(sumOf(own) / own.length).toFixed(3)} (${own.length})`;
  };
  return {
    all: sumOf(all) / all.length,
    'tuning half (queries)': half(true),
    'held-out half (queries)': half(false),
  };
}
