import { compareText, expandPath } from '@medvec/core';
import { usualDelimiters, type Tables } from '@medvec/tables';

/** The five flags are: approximate, no map, combination, scenario, choice list. */
const flag = { noMap: 1, scenario: 3, choiceList: 4 };

/** Source, target and flags of each entry that has a map. NBER's files have a header, and CMS's have none. */
export async function readGemRows(tables: Tables, path: string): Promise<string[][]> {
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
export function chooseTargets(entries: { target: string; flags: string }[]): string[] {
  const [first] = entries.map(({ flags }) => flags[flag.scenario]).sort();
  const chosen = new Map<string, string>();
  for (const { target, flags } of entries.toSorted((a, b) => compareText(a.target, b.target))) {
    if (flags[flag.scenario] === first) chosen.set(flags[flag.choiceList], target);
  }
  return [...chosen.values()];
}
