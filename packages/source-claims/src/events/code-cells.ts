import type { OptionPath } from '@medvec/sdk';
import { canonicalSystem, isMissing, readCode, readCodeColumn } from '@medvec/sdk/codes';
import type { CodeColumn } from '@medvec/sdk/codes';
import { placeCode, remember, sumOf } from '@medvec/sdk/unstable';
import { separator } from '../rows/cell-sql.js';
import type { CodesOptions, SystemOptions } from '../options/options.js';

/** A distinct staged value of one column, and the number of rows that have it. */
export interface Cell {
  column: string;
  text: string;
  count: number;
}

/** A column with fewer codes says too little to be judged apart from its fellows. */
const fewestToJudge = 20;

/** Whether the names of systems are taken from the records, as they stand. */
export function namesSystems(rule: SystemOptions): boolean {
  return typeof rule !== 'string' && Boolean(rule.before || (rule.column && !rule.values));
}

/** A concept before its suffix is added, which recoding and labels go by. */
export interface Concept {
  key: string;
  suffix?: string;
}

export function fullKey({ key, suffix }: Concept): string {
  return suffix === undefined ? key : `${key}/${suffix}`;
}

/** Turns the cells of one entry of `codes` into concepts. */
export function readCells(
  cells: Cell[],
  options: CodesOptions,
  file: string,
  option: OptionPath,
  listed?: ReadonlyMap<string, string>,
) {
  const bySystem = new Map<string, (Cell & { code: string; suffix: string })[]>();
  const unlisted = new Map<string, number>();
  const parsed = new Map<string, ReturnType<typeof parseCell>>();
  let filled = 0;
  for (const { column, text, count } of cells) {
    const cell = remember(parsed, text, () => parseCell(text, options));
    if (!cell) continue;
    const { system, code, suffix, named } = cell;
    if (system === undefined) unlisted.set(named, (unlisted.get(named) ?? 0) + count);
    else {
      remember(bySystem, system, () => []).push({ column, text, count, code, suffix });
      filled += count;
    }
  }

  const concepts = new Map<string, Concept>();
  const systems = new Map<string, CodeColumn>();
  for (const [system, own] of bySystem) {
    const read = (values: typeof own, columns: string[]) =>
      readCodeColumn(
        system,
        values.map(({ code, count }) => [code, count]),
        {
          where: `${file}, ${columns.length > 1 ? `columns ${columns[0]} to ` : 'column '}${columns.at(-1)}`,
          option,
          listed,
          // A name in the config is never a stray.
          ...(namesSystems(options.system) && { among: filled }),
        },
      );
    const byColumn = new Map<string, typeof own>();
    for (const cell of own) remember(byColumn, cell.column, () => []).push(cell);
    const lostZeros = new Map<string, boolean>();
    const hasLostZeros = (code: string) =>
      remember(lostZeros, code, () => readCode(system, code).problem === 'leading zeros dropped');
    for (const [name, all] of byColumn.size > 1 ? byColumn : []) {
      // One column may be of the wrong system. Whether zeros were lost shows better in all of them together.
      const values = all.filter(({ code }) => !hasLostZeros(code));
      if (sumOf(values.map(({ count }) => count)) >= fewestToJudge) read(values, [name]);
    }
    const together = read(own, [...byColumn.keys()]);
    systems.set(system, together);
    for (const { text, code, suffix } of own) {
      const key = together.keys.get(code);
      if (key !== undefined) concepts.set(text, { key, suffix: isMissing(suffix) ? undefined : suffix });
    }
  }
  const recorded = namesSystems(options.system)
    ? [...bySystem].flatMap(([system, own]) => own.map(({ text }) => [text, system] as const))
    : [];
  return { concepts, systems, unlisted, recorded: new Map(recorded) };
}

/** Null if the cell is empty. `named` is what stood for the system. */
function parseCell(text: string, options: CodesOptions) {
  const { told, suffix: given, written } = splitCell(text, options);
  if (isMissing(written)) return null;
  const { system, code: placed } = placeCode(options.system, told, written);
  const [code, suffix] = holdsKeys(options) && system ? splitSuffix(system, placed) : [placed, given];
  const isFolded = system !== undefined && foldsCase(options, system);
  return { system, code: isFolded ? foldName(code) : code, suffix, named: told || written };
}

function splitCell(text: string, { system, suffix }: CodesOptions) {
  const parts = text.split(separator).map((part) => part.trim());
  return {
    told: typeof system !== 'string' && system.column ? parts.shift()! : '',
    suffix: suffix ? parts.shift()! : '',
    written: parts.join(separator),
  };
}

function holdsKeys({ system, suffix }: CodesOptions): boolean {
  return typeof system !== 'string' && system.before !== undefined && !suffix;
}

/** A key may come with its suffix, as `medvec events` writes it. In a system of the user's own, that stays in the code. */
function splitSuffix(system: string, text: string): [code: string, suffix: string] {
  const slash = text.indexOf('/');
  return slash > 0 && readCode(system, text).problem
    ? [text.slice(0, slash), text.slice(slash + 1)]
    : [text, ''];
}

function foldsCase({ foldCase = false }: CodesOptions, system: string): boolean {
  return Array.isArray(foldCase) ? foldCase.some((name) => canonicalSystem(name) === system) : foldCase;
}

function foldName(name: string): string {
  return name.toLowerCase().replace(/\s+/g, ' ');
}
