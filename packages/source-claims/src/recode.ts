import {
  canonicalSystem,
  categoryOf,
  countOf,
  formatCount,
  listOf,
  systemOf,
  type OptionPath,
} from '@medvec/core';
import {
  readGem,
  readMap,
  type ConceptMap,
  type GemEvidence,
  type ReadingServices,
} from '@medvec/ontologies';
import type { RecodingOptions } from './options.js';

/** What each key becomes after all the steps. A key that no step replaces stays itself. */
export async function recode(
  keys: Set<string>,
  steps: RecodingOptions[],
  services: ReadingServices,
): Promise<Map<string, string[]>> {
  const recoded = new Map([...keys].map((key) => [key, [key]]));
  for (const [index, step] of steps.entries()) {
    const present = [...new Set([...recoded.values()].flat())];
    const { links } = await mapOf(step, { keys: present }, ['recode', index], services);
    const replacements = new Map(present.map((key) => [key, [] as string[]]));
    for (const [from, to] of links) replacements.get(from)?.push(to);

    const replaced = present.filter((key) => replacements.get(key)!.length > 0);
    const systems = new Set(replaced.map(systemOf));
    const met = present.filter((key) => systems.has(systemOf(key))).length;
    if (replaced.length === 0) {
      services.log.warn(`Recoding step ${index + 1} replaced no code. Check its systems and columns.`);
    } else {
      services.log.info(
        `Recoding step ${index + 1} replaced ${formatCount(replaced.length)} of ` +
          `${countOf(met, `${[...systems].join(' and ')} code`)}${replaced.length < met ? '; the rest stay as they are' : ''}.`,
      );
    }

    const replace = (key: string) => (replacements.get(key)!.length > 0 ? replacements.get(key)! : key);
    for (const [key, targets] of recoded) recoded.set(key, [...new Set(targets.flatMap(replace))]);
  }
  return recoded;
}

async function mapOf(
  { category, gems, ...file }: RecodingOptions,
  evidence: GemEvidence,
  option: OptionPath,
  services: ReadingServices,
): Promise<ConceptMap> {
  if (!category)
    return (gems ? readGem : readMap)({ ...file, path: gems ?? file.path! }, evidence, option, services);
  const systems = listOf(category).map(canonicalSystem);
  const cut = evidence.keys.filter((key) => systems.includes(systemOf(key)));
  return { links: cut.map((key) => [key, categoryOf(key)!]) };
}
