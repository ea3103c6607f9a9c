import { canonicalKey, canonicalSystem } from '@medvec/codes';
import { InputError } from '@medvec/core';
import { expandPath, firstLinesOf } from '@medvec/tables';
import { isGem, readGemEntries, readGemRows } from './gems.js';
import type { ReadingServices } from './services.js';

const revisions = [
  ['ICD9CM', 'ICD10CM'],
  ['ICD9Proc', 'ICD10PCS'],
];

/** Every target of each code, whatever its scenario. */
type Targets = ReadonlyMap<string, readonly string[]>;

/** The two GEMs between two code systems. CMS made each by itself, so neither is the other read backwards. */
export interface GemPair {
  from: string;
  to: string;
  forwards: Targets;
  backwards: Targets;
}

/** Reads the GEM that leads to a system and the one that leads from it, given in either order. */
export async function readGemPair(
  patterns: readonly string[],
  system: string,
  services: ReadingServices,
): Promise<GemPair> {
  const to = canonicalSystem(system);
  const from = revisions.find((pair) => pair.includes(to))?.find((other) => other !== to);
  if (!from)
    throw new InputError(`A GEM leads to one of ${revisions.flat().join(', ')}, and not to "${system}".`);

  const files = new Map<string, string>();
  for (const path of new Set(patterns.flatMap(expandPath))) {
    if (!isGem(await firstLinesOf(path, 5)))
      throw new InputError(`${path} is not a GEM as CMS or NBER publishes it.`);
    const rows = await readGemRows(services.tables, path);
    // Some V and E codes are well formed in both revisions, so the direction is that which most rows fit.
    const fitting = (a: string, b: string) =>
      rows.filter(([code, target]) => canonicalKey(code, a) && canonicalKey(target, b)).length;
    const [ahead, back] = [fitting(from, to), fitting(to, from)];
    if (Math.max(ahead, back) <= rows.length / 2)
      throw new InputError(`${path} is not a GEM between ${from} and ${to}.`);
    const start = ahead >= back ? from : to;
    if (files.has(start))
      throw new InputError(
        `${files.get(start)} and ${path} both lead from ${start}. Give one GEM of each direction.`,
      );
    files.set(start, path);
  }

  const read = async (start: string, end: string): Promise<Targets> => {
    const path = files.get(start);
    if (!path)
      throw new InputError(`Give the GEM from ${start} to ${end} too. Each direction checks the other.`);
    const gem = await readGemEntries({ path, from: { system: start }, to: { system: end } }, [], services);
    return new Map([...gem].map(([key, { scenarios }]) => [key, [...new Set(scenarios.flat(2))]]));
  };
  return { from, to, forwards: await read(from, to), backwards: await read(to, from) };
}
