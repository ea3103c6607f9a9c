import { categoryOf } from '@medvec/codes';
import { InputError, remember, type OptionPath } from '@medvec/core';
import { expandPath, usualDelimiters, type Tables } from '@medvec/tables';
import {
  chooseAlternative,
  generalise,
  mayBeOneCase,
  sharedAncestor,
  type Clues,
} from './gem-alternatives.js';
import { settledReading } from './gem-settled.js';
import type { Labels } from './labels.js';
import type { ConceptMap, GemReading, Link, MapFile } from './concept-map.js';
import { withKeys } from './plain-table.js';
import type { ReadingServices } from './services.js';

/** The keys to map, and what may tell a GEM's alternatives apart. */
export interface GemEvidence {
  keys: readonly string[];
  /** The distinct patients who have each of these keys already. It leaves out those that too few have. */
  patients?: (keys: readonly string[]) => Promise<ReadonlyMap<string, number>>;
  labels?: Labels;
}

/** The five flags are: approximate, no map, combination, scenario, choice list. */
const flag = { approximate: 0, noMap: 1, scenario: 3, choiceList: 4 };

/** Whether a file that starts with these lines is CMS's, or NBER's. */
export function isGem(lines: string[]): boolean {
  return lines.some((line) => /^\w{3,7} +\w{3,7} +[01]{3}\d\d$|^\W*icd\w+\W+icd\w+\W+flags\b/i.test(line));
}

/** One way to write a code in the other revision: a code from each of these lists of alternatives. */
type Scenario = string[][];

/** Each code's scenarios, by key. Plain alternatives, where a code has any, are its first, with a single list. */
export type Gem = Map<string, { scenarios: Scenario[]; isPlain: boolean; isExact: boolean }>;

export async function readGemEntries(
  file: MapFile,
  option: OptionPath,
  { tables, log }: ReadingServices,
): Promise<Gem> {
  const codes = (['from', 'to'] as const).map((side, index) => {
    const system = file[side]?.system;
    if (typeof system === 'string')
      return { column: String(index + 1), system, option: [...option, side, 'system'] };
    throw new InputError(`${file.path} is a GEM. Give \`${side}\`, with the name of its \`system\`.`, {
      option,
    });
  });
  const rows = withKeys(await readGemRows(tables, file.path), codes, file.path, log);
  if (rows.length === 0) {
    throw new InputError(`No row of ${file.path} maps ${codes[0].system} to ${codes[1].system}.`, { option });
  }
  const entries = new Map<string, string[][]>();
  for (const row of rows) remember(entries, row[0], () => []).push(row);
  const split = (own: string[][], at: number) =>
    [...new Set(own.map(([, , flags]) => flags[at]))]
      .sort()
      .map((digit) => own.filter(([, , flags]) => flags[at] === digit));
  return new Map(
    [...entries].map(([key, own]) => {
      const scenarios = split(own, flag.scenario).map((scenario) =>
        split(scenario, flag.choiceList).map((list) => [...new Set(list.map(([, target]) => target))]),
      );
      const hasZero = (at: number) => own.some(([, , flags]) => flags[at] === '0');
      return [key, { scenarios, isPlain: hasZero(flag.scenario), isExact: hasZero(flag.approximate) }];
    }),
  );
}

/**
 * Links each code to one reading in a General Equivalence Mapping, which may leave detail out and never adds any.
 * A code with no such reading is linked to itself.
 */
export async function readGem(
  file: MapFile,
  evidence: GemEvidence,
  option: OptionPath,
  services: ReadingServices,
): Promise<ConceptMap> {
  const gem = await readGemEntries(file, option, services);
  const entries = evidence.keys.flatMap((key) => {
    const entry = gem.get(key);
    if (!entry) return [];
    const scenarios = entry.isPlain ? entry.scenarios.slice(0, 1) : entry.scenarios;
    const offered = scenarios.flat(2);
    const isOneCase = !entry.isExact && offered.length === 1 && mayBeOneCase(key, offered[0]);
    const isOpen = isOneCase || offered.length > scenarios[0].length;
    return [{ key, scenarios, offered, isOneCase, isOpen }];
  });
  const open = entries.filter(({ isOpen }) => isOpen);
  const targets = [...new Set(open.flatMap(({ offered }) => offered))];
  const clues =
    open.length === 0
      ? {}
      : {
          patients: await evidence.patients?.(targets),
          labels: await evidence.labels?.([...open.map(({ key }) => key), ...targets]),
        };

  const map = { links: [] as Link[], readings: new Map<string, GemReading>() };
  for (const { key, scenarios, offered, isOneCase, isOpen } of entries) {
    const settled = settledReading(key, offered);
    const chosen = settled ??
      (isOneCase ? [generalise(offered[0], clues)] : readingOf(key, scenarios, clues)) ?? [key];
    map.links.push(...chosen.map((target): Link => [key, target]));
    const isAbove = (target: string) =>
      !offered.includes(target) && offered.some((code) => code.startsWith(target));
    if (chosen[0] === key) map.readings.set(key, 'kept');
    else if (chosen.some(isAbove)) map.readings.set(key, 'ancestor');
    else map.readings.set(key, settled || isOpen ? 'chosen' : 'only');
  }
  return map;
}

/** Undefined where some part of the code has no counterpart that adds nothing. */
function readingOf(key: string, scenarios: Scenario[], clues: Clues): string[] | undefined {
  const lists = scenarios.length === 1 ? scenarios[0] : sharedLists(scenarios);
  const chosen = lists.map((list) => chooseAlternative(key, list, clues));
  if (chosen.length === 0 || !chosen.every((target) => target !== undefined)) return undefined;
  // The one scenario that has the residual codes is itself the residual one.
  const having = scenarios.filter((scenario) => chosen.every((target) => scenario.flat().includes(target)));
  return scenarios.length > 1 && having.length === 1 ? readingOf(key, having, clues) : chosen;
}

/** Scenarios are alternatives too, so only a category that all of them have is certain. */
function sharedLists(scenarios: Scenario[]): string[][] {
  const categories = new Set(scenarios[0].flatMap((list) => categoryOf(sharedAncestor(list) ?? '') ?? []));
  return [...categories].flatMap((category) => {
    const own = scenarios.map((lists) =>
      lists.filter((list) => list.every((key) => categoryOf(key) === category)),
    );
    return own.every((lists) => lists.length > 0) ? [[...new Set(own.flat(2))]] : [];
  });
}

/** Source, target and flags of each entry that has a map. NBER's files have a header, and CMS's have none. */
export async function readGemRows(tables: Tables, path: string): Promise<string[][]> {
  const rows: string[][] = [];
  for (const file of expandPath(path)) {
    const hints = { expect: ['flags'], delimiter: [...usualDelimiters, ' '] };
    let table = await tables.open(file, hints);
    if (table.find('flags').length === 0) {
      table = await tables.open(file, { ...hints, columns: ['source', 'target', 'flags'] });
    }
    const codes = table.columns.filter((name) => name !== table.column('flags')).slice(0, 2);
    if (codes.length < 2)
      throw new InputError(`${file} lacks a column. A GEM has a code, its target and flags.`);
    for await (const { cells, line } of table.rows([...codes, 'flags'])) {
      if (!/^\d{1,5}$/.test(cells[2]))
        throw table.fault(line, `"${cells[2]}" is not the five flags of a GEM.`);
      const flags = cells[2].padStart(5, '0');
      if (flags[flag.noMap] === '0') rows.push([cells[0], cells[1], flags]);
    }
  }
  return rows;
}
