import { Gate, message, systemOf, type OptionPath } from '@medvec/sdk';
import type { ConceptSource } from '@medvec/sdk';
import { canonicalSystem, categoryOf } from '@medvec/sdk/codes';
import { readGem, readMap } from '@medvec/sdk/ontologies';
import type { ConceptMap, GemEvidence, Labels, ReadingServices } from '@medvec/sdk/ontologies';
import { compareText, countOf, formatCount, listOf } from '@medvec/sdk/unstable';
import type { RecodingOptions } from '../options/options.js';

/** The source's own records and dictionaries, as they are before any step. */
export interface Records {
  keys: Set<string>;
  minPatients: number;
  /** The distinct patients who have each name, given the names that each key counts towards. */
  patients(namesOf: (key: string) => string[]): Promise<Map<string, number>>;
  labels: Labels;
}

export interface Recoding {
  /** What each key becomes after all the steps. A key that no step replaces stays itself. */
  recoded: Map<string, string[]>;
  /** What became of each code that changed and passes the gate, and which systems were cut to their categories. */
  choices: (gate: Gate) => Promise<Record<string, string>>;
  /** The codes for which a GEM left a choice, or had no target, with the commonest first. */
  gemChoices: NonNullable<ConceptSource['gemChoices']>;
}

export async function recode(
  records: Records,
  steps: RecodingOptions[],
  services: ReadingServices,
): Promise<Recoding> {
  const recoded = new Map([...records.keys].map((key) => [key, [key]]));
  const gemSteps: Recoding['gemChoices'][] = [];
  for (const [index, { chooseBy, ...step }] of steps.entries()) {
    const before = new Map(recoded);
    const count = (keys: readonly string[]) => {
      const wanted = new Set(keys);
      return records.patients((key) => before.get(key)!.filter((own) => wanted.has(own)));
    };
    const common = async (keys: readonly string[]) => {
      const gate = new Gate(records.minPatients);
      return new Map([...(await count(keys))].filter(([, patients]) => gate.passes(patients)));
    };
    const present = [...new Set([...before.values()].flat())];
    const evidence = {
      keys: present,
      ...(chooseBy !== 'codes' && { patients: common, labels: records.labels }),
    };
    const { links, readings = new Map<string, never>() } = await mapOf(
      step,
      evidence,
      ['recode', index],
      services,
    );
    const replacements = new Map(present.map((key) => [key, [] as string[]]));
    for (const [from, to] of links) if (readings.get(from) !== 'kept') replacements.get(from)?.push(to);

    const replaced = present.filter((key) => replacements.get(key)!.length > 0);
    const systems = new Set(replaced.map(systemOf));
    const met = present.filter((key) => systems.has(systemOf(key))).length;
    if (replaced.length === 0) {
      services.log.warn(message`Recoding step ${index + 1} replaced no code. Check its systems and columns.`);
    } else {
      services.log.info(
        `Recoding step ${index + 1} replaced ${formatCount(replaced.length)} of ` +
          `${countOf(met, `${[...systems].join(' and ')} code`)}${replaced.length < met ? '; the rest stay as they are' : ''}.`,
      );
    }

    const replace = (key: string) => (replacements.get(key)!.length > 0 ? replacements.get(key)! : [key]);
    gemSteps.push(async () => {
      const read = new Set([...readings.keys()].map(systemOf));
      const open = present.flatMap((key) => {
        const reading = readings.get(key) ?? 'kept';
        return read.has(systemOf(key)) && reading !== 'only' ? [{ key, reading, targets: replace(key) }] : [];
      });
      const patients = await count(open.map(({ key }) => key));
      return open.map((choice) => ({ ...choice, patients: patients.get(choice.key) ?? 0 }));
    });
    for (const [key, targets] of recoded) recoded.set(key, [...new Set(targets.flatMap(replace))]);
  }
  async function choices(gate: Gate) {
    if (steps.length === 0) return {};
    const isChanged = (key: string) => recoded.get(key)!.length > 1 || recoded.get(key)![0] !== key;
    const counted = await records.patients((key) => (isChanged(key) ? [key] : []));
    const common = [...counted].flatMap(([key, patients]) => (gate.passes(patients) ? key : []));
    const cut = steps.flatMap(({ category }) => listOf(category).map(canonicalSystem));
    return Object.fromEntries([
      ...cut.map((system) => [`${system}:*`, 'categories'] as const),
      ...common.sort(compareText).map((key) => [key, recoded.get(key)!.toSorted().join(' ')] as const),
    ]);
  }
  async function gemChoices() {
    const all = [];
    for (const step of gemSteps) all.push(...(await step()));
    return all.sort((a, b) => b.patients - a.patients || compareText(a.key, b.key));
  }
  return { recoded, choices, gemChoices };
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
