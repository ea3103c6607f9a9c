import { InputError, remember, type OptionPath } from '@medvec/core';
import { expandPath, usualDelimiters, type Tables } from '@medvec/tables';
import { chooseAlternative } from './gem-alternatives.js';
import type { Labels } from './labels.js';
import type { ConceptMap, Link, MapFile } from './concept-map.js';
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
const flag = { noMap: 1, scenario: 3, choiceList: 4 };

/** Whether a file that starts with these lines is CMS's, or NBER's. */
export function isGem(lines: string[]): boolean {
  return lines.some((line) => /^\w{3,7} +\w{3,7} +[01]{3}\d\d$|^\W*icd\w+\W+icd\w+\W+flags\b/i.test(line));
}

/** Links each code to one reading in a General Equivalence Mapping. All of them would invent diagnoses that always occur together. */
export async function readGem(
  file: MapFile,
  evidence: GemEvidence,
  option: OptionPath,
  { tables, log }: ReadingServices,
): Promise<ConceptMap> {
  const codes = (['from', 'to'] as const).map((side, index) => {
    const system = file[side]?.system;
    if (typeof system === 'string')
      return { column: String(index + 1), system, option: [...option, side, 'system'] };
    throw new InputError(`${file.path} is a GEM. Give \`${side}\`, with the name of its \`system\`.`, {
      option,
    });
  });
  const rows = withKeys(await readRows(tables, file.path), codes, file.path, log);
  if (rows.length === 0) {
    throw new InputError(`No row of ${file.path} maps ${codes[0].system} to ${codes[1].system}.`, { option });
  }
  const entries = new Map<string, string[][]>();
  for (const row of rows) remember(entries, row[0], () => []).push(row);
  const lists = new Map([...entries].map(([key, own]) => [key, choiceLists(own)]));

  const choices = evidence.keys.flatMap((key) => lists.get(key)?.map((list) => ({ key, list })) ?? []);
  const open = choices.filter(({ list }) => list.length > 1);
  const targets = [...new Set(open.flatMap(({ list }) => list))];
  const choose = chooseAlternative(
    lists,
    open.length > 0 ? await evidence.patients?.(targets) : undefined,
    open.length > 0 ? await evidence.labels?.([...open.map(({ key }) => key), ...targets]) : undefined,
  );
  return {
    links: choices.map(({ key, list }): Link => [key, choose(key, list)]),
  };
}

/** The first scenario's lists. Plain alternatives are scenario 0 with a single list, and so win over combinations. */
function choiceLists(entries: string[][]): string[][] {
  const [first] = entries.map(([, , flags]) => flags[flag.scenario]).sort();
  const lists = new Map<string, string[]>();
  for (const [, target, flags] of entries) {
    if (flags[flag.scenario] === first) remember(lists, flags[flag.choiceList], () => []).push(target);
  }
  return [...lists.values()];
}

/** Source, target and flags of each entry that has a map. NBER's files have a header, and CMS's have none. */
async function readRows(tables: Tables, path: string): Promise<string[][]> {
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
