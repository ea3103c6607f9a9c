import { compareText, expandPath, InputError, readCodeColumn, type OptionPath } from '@medvec/core';
import { usualDelimiters, type Tables } from '@medvec/tables';
import type { Link } from '@medvec/vectors';
import type { RecodingOptions } from './options.js';

/** The five flags are: approximate, no map, combination, scenario, choice list. */
const flag = { noMap: 1, scenario: 3, choiceList: 4 };

interface Entry {
  target: string;
  flags: string;
}

/** Links each code of a General Equivalence Mapping to the targets of one reading. */
export async function readGem(tables: Tables, step: RecodingOptions, option: OptionPath): Promise<Link[]> {
  const rows = await readRows(tables, step.gems!);
  const [from, to] = (['from', 'to'] as const).map((side, index) => {
    const place = { where: `${step.gems}, column ${index + 1}`, option: [...option, side] };
    return readCodeColumn(
      step[side]!.system,
      rows.map((row) => [row[index], 1]),
      place,
    ).keys;
  });
  const entries = new Map<string, Entry[]>();
  for (const [code, replacement, flags] of rows) {
    const [key, target] = [from.get(code), to.get(replacement)];
    if (key && target) entries.set(key, [...(entries.get(key) ?? []), { target, flags }]);
  }
  if (entries.size === 0) {
    throw new InputError(`No row of ${step.gems} maps ${step.from!.system} to ${step.to!.system}.`, {
      option,
    });
  }
  return [...entries].flatMap(([key, own]) => chooseTargets(own).map((target): Link => [key, target]));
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
    for await (const { cells, line } of table.rows([...table.columns.slice(0, 2), 'flags'])) {
      if (!/^\d{1,5}$/.test(cells[2]))
        throw table.fault(line, `"${cells[2]}" is not the five flags of a GEM.`);
      const flags = cells[2].padStart(5, '0');
      if (flags[flag.noMap] === '0') rows.push([cells[0], cells[1], flags]);
    }
  }
  return rows;
}

/**
 * One reading of a code: the first scenario, and from each of its choice lists the last code, which is often
 * the unspecified one. Plain alternatives are scenario 0 with a single list, and so win over combinations.
 */
function chooseTargets(entries: Entry[]): string[] {
  const [first] = entries.map(({ flags }) => flags[flag.scenario]).sort();
  const chosen = new Map<string, string>();
  for (const { target, flags } of entries.toSorted((a, b) => compareText(a.target, b.target))) {
    if (flags[flag.scenario] === first) chosen.set(flags[flag.choiceList], target);
  }
  return [...chosen.values()];
}
