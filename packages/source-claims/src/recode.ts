import {
  canonicalSystem,
  categoryOf,
  compareText,
  countOf,
  formatCount,
  InputError,
  listOf,
  systemOf,
} from '@medvec/core';
import { expandPath, readCodeColumn, type Log, type OptionPath } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { chooseTargets, readGemRows } from './gems.js';
import type { RecodingOptions } from './options.js';

/** Gives what each key becomes after all the steps. A key that no step replaces stays itself. */
export type Recode = (keys: Set<string>, log: Log) => Map<string, string[]>;

interface Step {
  systems: string[];
  replace(key: string): string[] | undefined;
}

export async function readRecoding(tables: Tables, options: RecodingOptions[]): Promise<Recode> {
  const steps: Step[] = [];
  for (const [index, step] of options.entries()) steps.push(await readStep(tables, step, ['recode', index]));
  return (keys, log) => {
    const recoded = new Map([...keys].map((key) => [key, [key]]));
    steps.forEach((step, index) => {
      const met = [...new Set([...recoded.values()].flat())].filter((key) =>
        step.systems.includes(systemOf(key)),
      );
      const replaced = met.filter((key) => step.replace(key)).length;
      const outcome = `Recoding step ${index + 1} replaced ${formatCount(replaced)} of ${countOf(met.length, `${step.systems.join(' and ')} code`)}`;
      if (replaced === 0) log.warn(`${outcome}. Check its systems and columns.`);
      else log.info(`${outcome}${replaced < met.length ? '; the rest stay as they are' : ''}.`);
      for (const [key, targets] of recoded) {
        recoded.set(key, [...new Set(targets.flatMap((target) => step.replace(target) ?? target))]);
      }
    });
    return recoded;
  };
}

async function readStep(tables: Tables, options: RecodingOptions, option: OptionPath): Promise<Step> {
  if (options.category !== undefined) {
    const systems = listOf(options.category).map(canonicalSystem);
    return {
      systems,
      replace: (key) => (systems.includes(systemOf(key)) ? listOf(categoryOf(key)) : undefined),
    };
  }
  const path = (options.gems ?? options.path)!;
  const rows = options.gems
    ? await readGemRows(tables, path)
    : await readPairs(tables, path, options, option);
  const [from, to] = (['from', 'to'] as const).map((side, index) => {
    const { system, column = `${index + 1}` } = options[side]!;
    const values = rows.map((row) => [row[index], 1] as const);
    return readCodeColumn(system, values, { where: `${path}, column ${column}`, option: [...option, side] })
      .keys;
  });
  const entries = new Map<string, { target: string; flags: string }[]>();
  for (const [code, replacement, flags] of rows) {
    const [key, target] = [from.get(code), to.get(replacement)];
    if (key === undefined || target === undefined) continue;
    if (!entries.has(key)) entries.set(key, []);
    entries.get(key)!.push({ target, flags });
  }
  if (entries.size === 0) {
    throw new InputError(
      `No row of ${path} pairs a ${options.from!.system} code with a ${options.to!.system} code.`,
      { option },
    );
  }
  return {
    systems: [canonicalSystem(options.from!.system)],
    replace(key) {
      const own = entries.get(key);
      return own && (options.gems ? chooseTargets(own) : own.map(({ target }) => target).sort(compareText));
    },
  };
}

async function readPairs(tables: Tables, path: string, { from, to }: RecodingOptions, option: OptionPath) {
  const rows: string[][] = [];
  for (const file of expandPath(path)) {
    const table = await tables.open(file, { expect: [from!.column!, to!.column!] });
    const columns = [
      table.column(from!.column!, [...option, 'from', 'column']),
      table.column(to!.column!, [...option, 'to', 'column']),
    ];
    for await (const batch of table.batches(columns)) for (const { cells } of batch) rows.push(cells);
  }
  return rows;
}
