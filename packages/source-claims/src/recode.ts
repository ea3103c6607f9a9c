import { canonicalSystem, categoryOf, countOf, formatCount, listOf, systemOf } from '@medvec/core';
import type { OptionPath } from '@medvec/core';
import { readLinks, type Link, type ReadingServices } from '@medvec/vectors';
import { readGem } from './gems.js';
import type { RecodingOptions } from './options.js';

/** What each key becomes after all the steps. A key that no step replaces stays itself. */
export async function recode(
  keys: Set<string>,
  steps: RecodingOptions[],
  services: ReadingServices,
): Promise<Map<string, string[]>> {
  const recoded = new Map([...keys].map((key) => [key, [key]]));
  for (const [index, step] of steps.entries()) {
    const systems = listOf(step.category ?? step.from!.system).map(canonicalSystem);
    const met = [...new Set([...recoded.values()].flat())].filter((key) => systems.includes(systemOf(key)));
    const replacements = new Map(met.map((key) => [key, [] as string[]]));
    for (const [from, to] of await linksOf(step, met, ['recode', index], services))
      replacements.get(from)?.push(to);

    const replaced = [...replacements.values()].filter((targets) => targets.length > 0).length;
    const outcome = `Recoding step ${index + 1} replaced ${formatCount(replaced)} of ${countOf(met.length, `${systems.join(' and ')} code`)}`;
    if (replaced === 0) services.log.warn(`${outcome}. Check its systems and columns.`);
    else services.log.info(`${outcome}${replaced < met.length ? '; the rest stay as they are' : ''}.`);

    const replace = (key: string) => (replacements.get(key)?.length ? replacements.get(key)! : key);
    for (const [key, targets] of recoded) recoded.set(key, [...new Set(targets.flatMap(replace))]);
  }
  return recoded;
}

async function linksOf(
  step: RecodingOptions,
  keys: string[],
  option: OptionPath,
  services: ReadingServices,
): Promise<Link[]> {
  if (step.category) return keys.map((key) => [key, categoryOf(key)!]);
  if (step.gems) return readGem(services.tables, step, option);
  return readLinks({ ...step, path: step.path! }, keys, option, services);
}
