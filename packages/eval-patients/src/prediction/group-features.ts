import { InputError, systemOf, type Log } from '@medvec/sdk';
import { parentOf } from '@medvec/sdk/codes';
import { readGroups, type Groups, type ReadingServices } from '@medvec/sdk/ontologies';
import { listOf, remember, SparseFeatures } from '@medvec/sdk/unstable';
import type { Rows } from './cohort-rows.js';
import type { PredictionOptions } from './options.js';

/** Each concept's groups, of all the groupers. */
export async function readGroupers(
  options: PredictionOptions,
  services: ReadingServices,
): Promise<Groups['of']> {
  const all: Groups['of'] = new Map();
  for (const [file, groups] of listOf(options.groups).entries()) {
    for (const [key, own] of (await readGroups({ ...options, groups }, services)).of)
      for (const group of own) remember(all, key, () => new Set()).add(`${file} ${group}`);
  }
  return all;
}

/** A column for each group and look-back, with a 1 where the row has one of the group's codes. */
export function groupFeatures(
  { codes, concepts, windows }: Rows,
  groups: Groups['of'],
  log: Log,
): SparseFeatures {
  const ids = new Map<string, number>();
  const find = groupFinder(groups);
  const groupsOf = concepts.map((key) => find(key).map((group) => remember(ids, group, () => ids.size)));
  if (ids.size === 0) {
    const [theirs] = groups.keys();
    throw new InputError(
      `None of the cohort's concepts is in a group. They look like ${concepts[0]}, and the grouper's like ${theirs}.`,
      { option: ['groups'] },
    );
  }

  const [starts, entries]: number[][] = [[0], []];
  const lastRows = new Int32Array(ids.size * windows).fill(-1);
  let grouped = 0;
  for (let row = 0; row < codes.starts.length - 1; row++) {
    for (let at = codes.starts[row]; at < codes.starts[row + 1]; at++) {
      const own = groupsOf[Math.floor(codes.entries[at] / windows)];
      grouped += Number(own.length > 0);
      for (const group of own) {
        const column = group * windows + (codes.entries[at] % windows);
        if (lastRows[column] !== row) entries.push(column);
        lastRows[column] = row;
      }
    }
    starts.push(entries.length);
  }
  if (2 * grouped < codes.entries.length) {
    const ungrouped = new Set(concepts.filter((_, id) => groupsOf[id].length === 0).map(systemOf));
    log.warn(
      "Under half of the cohort's codes are in a group, so the baseline `groups` does without most of them.",
    );
    log.detail(`Those in no group are of ${[...ungrouped].join(', ')}.`);
  }
  return new SparseFeatures(lastRows.length, new Uint32Array(starts), new Uint32Array(entries));
}

/**
 * Groupers list billable codes. A code that was cut short takes the group that most codes below it have, and one
 * that is longer than the grouper's, or has a suffix, takes those of the code above it.
 */
function groupFinder(of: Groups['of']): (key: string) => string[] {
  const below = new Map<string, Map<string, number>>();
  for (const [key, own] of of) {
    for (let above = parentOf(key); above !== undefined; above = parentOf(above)) {
      const votes = remember(below, above, () => new Map<string, number>());
      for (const group of own) votes.set(group, (votes.get(group) ?? 0) + 1);
    }
  }
  const listed = (key?: string): string[] =>
    key === undefined ? [] : of.has(key) ? [...of.get(key)!] : listed(parentOf(key));
  return (key) => {
    const votes = of.has(key) ? undefined : below.get(key);
    return votes ? [[...votes].reduce((best, one) => (one[1] > best[1] ? one : best))[0]] : listed(key);
  };
}
