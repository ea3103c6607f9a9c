import { bareCode, conceptKey } from './concept-key.js';
import {
  formatCount,
  InputError,
  message,
  remember,
  sumOf,
  total,
  type DataReport,
  type Log,
  type OptionPath,
} from '@medvec/core';
import { lostZeros } from './lost-zeros.js';
import type { CodeProblem, Reading } from './reading.js';
import { canonicalSystem, findSystem, unclearSystem } from './system-names.js';
import { checkSystemRule, placeCode, type SystemRule } from './system-rule.js';
import { isMissing, readCode, splitKey } from './systems.js';

export interface CodeColumn {
  /** The canonical key of each raw value that has one. */
  keys: Map<string, string>;
  /** Filled cells, well formed or not. */
  codes: number;
  /** Cells that are filled but are no code, by reason. */
  leftOut: Partial<Record<CodeProblem, number>>;
  /** The same two totals for each system. */
  systems: DataReport['systems'];
  /** A few raw values for each reason. They are the user's data: for the terminal only. */
  examples: Partial<Record<CodeProblem, string[]>>;
  /** Doubts about codes that were read all the same. They hold no data. */
  warnings: string[];
  /** Where the column has passed through numbers: the keys that its codes may have been, to look up for `listed`. */
  padded: string[];
}

/** Where a column is, as in `claims.csv, column dx1`, and the option that declares its system. */
interface Place {
  where: string;
  option?: OptionPath;
  /** Where the values are only one system's part of a column: the filled cells of all of it. */
  among?: number;
  /** The keys that the code book has, among `padded` of an earlier reading. They restore zeros lost at the end. */
  listed?: { has(key: string): boolean };
}

/** Above this share, codes of the other ICD revision are not slips of the keyboard. */
const mostOfOtherRevision = 0.05;

/** What a problem means, and what to do about it. */
export const codeAdvice: Record<CodeProblem, string> = {
  malformed: 'They do not have the form of a code of that system.',
  'looks like ICD-10':
    'Declare it as ICD10CM or ICD10PCS, or take `system` from a column that gives the version.',
  'looks like ICD-9':
    'Declare it as ICD9CM or ICD9Proc, or take `system` from a column that gives the version.',
  'looks like ICD-10-CM': "ICD10 is WHO's edition. Declare codes from the United States as ICD10CM.",
  'likely a procedure': 'A diagnosis has three digits before its dot. Read procedures as ICD9Proc.',
  'system unclear': 'Under `system`, `values` or `prefixes` can give the system that a name stands for.',
  'leading zeros dropped': 'Export the column again as text, from the original data.',
  'ambiguous 10-digit NDC':
    'Without hyphens there is no telling which of its three parts lacks a zero. Export NDCs as text, with hyphens or in 11 digits.',
  'rounded by a spreadsheet':
    'Their last digits are lost. Export the column again as text, from the original data.',
};

/**
 * Makes a column's distinct values canonical, given how many cells hold each. With no `system` they are full
 * keys. It throws where the column as a whole cannot be trusted.
 */
export function readCodeColumn(
  system: SystemRule | undefined,
  values: Iterable<readonly [raw: string | null, cells: number]>,
  place: Place,
): CodeColumn {
  const [fault] = system === undefined || place.among !== undefined ? [] : checkSystemRule(system);
  if (fault) throw new InputError(fault.message, { option: [...(place.option ?? []), ...fault.option] });
  const isRule = typeof system === 'object';
  if (isRule && system.column) {
    throw new InputError(`${place.where} has no column to take \`system\` from.`, { option: place.option });
  }
  const bySystem = new Map<string, Value[]>();
  let filled = 0;
  for (const [raw, cells] of values) {
    if (raw === null) continue;
    const placed = isRule ? placeCode(system, '', raw) : undefined;
    const [name, text] = isRule ? [placed!.system ?? '', placed!.code] : splitKey(raw, system);
    remember(bySystem, canonicalSystem(name), () => []).push({ raw, text, cells });
    if (!isMissing(text)) filled += cells;
  }
  const column: CodeColumn = {
    keys: new Map(),
    codes: 0,
    leftOut: {},
    systems: [],
    examples: {},
    warnings: [],
    padded: [],
  };
  for (const [name, own] of bySystem)
    readSystem(name, own, { ...place, among: place.among ?? filled }, column);
  if (!isRule && bySystem.has('') && column.keys.size === 0 && column.codes > 0) {
    throw new InputError(
      `${place.where} holds bare codes, such as "${column.examples.malformed![0]}". Say which \`system\` they ` +
        'belong to, or write them as keys such as ICD9CM:250.00.',
      { option: place.option },
    );
  }
  return column;
}

/** Tells the user what a column lost: totals as a warning, and examples on the terminal only. */
export function describeLeftOut(
  { codes, leftOut, examples, warnings }: CodeColumn,
  where: string,
  log: Log,
): void {
  for (const warning of warnings) log.warn(message`${warning}`);
  for (const [problem, cells] of Object.entries(leftOut) as [CodeProblem, number][]) {
    log.warn(
      message`${where}: left out ${total(cells)} of ${total(codes)} codes (${problem}). ${codeAdvice[problem]}`,
    );
    log.detail(`For example: ${examples[problem]!.join(', ')}`);
  }
}

interface Value {
  raw: string;
  text: string;
  cells: number;
}

function readSystem(system: string, values: Value[], place: Place, column: CodeColumn): void {
  const count = (shape: RegExp) => sumOf(values.map(({ text, cells }) => (shape.test(text) ? cells : 0)));
  const dotted = count(/\d\.\d/) > count(/^\s*\d{4,5}\s*$/);
  // One value that still starts with a zero shows that the column never passed through a number.
  const hasZeros = count(/^\s*(="|')?0(\d+\.)?\d*[1-9]/) > 0;
  const read = (text: string): Reading => {
    const isProcedure = system === 'ICD9CM' && (hasZeros || !dotted) && /^\W*\d\d\.\d\d?\W*$/.test(text);
    return isProcedure ? { problem: 'likely a procedure' } : readCode(system, text, dotted && !hasZeros);
  };
  const problems = new Map<CodeProblem, number>();
  let codes = 0;
  for (const { raw, text, cells } of values) {
    const { code, problem = system ? undefined : 'malformed' } = read(text);
    if (problem === 'missing') continue;
    codes += cells;
    if (!problem) column.keys.set(raw, conceptKey(system, code!));
    else {
      problems.set(problem, (problems.get(problem) ?? 0) + cells);
      column.leftOut[problem] = (column.leftOut[problem] ?? 0) + cells;
      const examples = (column.examples[problem] ??= []);
      if (examples.length < 3) examples.push(raw.trim().slice(0, 40));
    }
  }
  column.codes += codes;
  if (system) column.systems.push({ system, codes, leftOut: Object.fromEntries(problems) });

  const refuse = (problem: CodeProblem, finding: string) => {
    const cells = `${formatCount(problems.get(problem)!)} of ${formatCount(codes)} codes`;
    const examples = column.examples[problem]!.map((example) => `"${example}"`).join(', ');
    return new InputError(
      `${place.where} ${finding} (${cells}, such as ${examples}). ${codeAdvice[problem]}`,
      {
        option: place.option,
      },
    );
  };
  const isMany = (problem: CodeProblem, of: number) => {
    const cells = problems.get(problem) ?? 0;
    // A system that only a stray cell names must not stop the run.
    const isStray = cells <= 2 && (cells < codes || cells * 2 < place.among!);
    return cells > of * mostOfOtherRevision && !isStray;
  };
  if (isMany('system unclear', place.among!)) {
    throw new InputError(`${place.where}: ${unclearSystem(system)} ${codeAdvice['system unclear']}`, {
      option: place.option,
    });
  }
  for (const problem of ['looks like ICD-10', 'looks like ICD-9', 'looks like ICD-10-CM'] as const) {
    if (isMany(problem, codes)) throw refuse(problem, `is declared ${system} but ${problem}`);
  }
  if (system && !findSystem(system)) restoreFirstZeros(system, values, place, column);
  if (!system.startsWith('ICD9') || hasZeros) return;
  if (problems.has('leading zeros dropped') && (codes > 2 || codes * 2 >= place.among!)) {
    const doubt = system === 'ICD9CM' ? '389 could be 038.9 or 389' : '331 could be 03.31 or 33.1';
    throw refuse('leading zeros dropped', `has lost its leading zeros, as in a spreadsheet, so ${doubt}`);
  }
  const lostLeadingZeros = count(system === 'ICD9CM' ? /^\s*\d\d?\.\d/ : /^\s*\d\.\d/) > 0;
  // Codes that were cut to one decimal have no zero in second place either, but then none has a second place.
  const hasTwoPlaces = dotted && count(/^\s*\d+\.\d\d\s*$/) > 0;
  if (count(/^\s*\d+\.\d0\s*$/) > 0 || !(lostLeadingZeros || hasTwoPlaces)) return;
  if (restoreLastZeros(values, place, column)) {
    column.warnings.push(
      `${place.where} was once read as numbers. Its zeros are restored from the labels, as in 250.10 for 250.1.`,
    );
  } else if (lostLeadingZeros) {
    column.warnings.push(
      `${place.where} was once read as numbers. Its leading zeros are restored, but a code such as 250.10 now ` +
        `counts as 250.1. To restore those at the end, give the code book among the \`labels\`.`,
    );
  }
}

function restoreFirstZeros(
  system: string,
  values: Value[],
  { where }: Place,
  { keys, warnings }: CodeColumn,
): void {
  const codes = values.flatMap(({ raw }) => (keys.has(raw) ? { raw, code: bareCode(keys.get(raw)!) } : []));
  const restored = lostZeros(codes.map(({ code }) => code));
  if (!restored) return;
  for (const { raw, code } of codes) keys.set(raw, conceptKey(system, restored.get(code) ?? code));
  const outcome =
    restored.size > 0
      ? 'They are restored.'
      : `The two count as different concepts. ${codeAdvice['leading zeros dropped']}`;
  warnings.push(
    `${where} seems to have lost leading zeros: it has codes both with them and without. ${outcome}`,
  );
}

/** A code that has codes below it is not billable, so the longest form in the code book is the one that was written. */
function restoreLastZeros(values: Value[], { listed }: Place, column: CodeColumn): boolean {
  let isRestored = false;
  for (const { raw, text } of values) {
    const key = column.keys.get(raw);
    if (key === undefined || !/^\s*\d+(\.\d)?\s*$/.test(text)) continue;
    const forms = (key.includes('.') ? ['0'] : ['.00', '.0']).map((zeros) => key + zeros);
    column.padded.push(...forms);
    const restored = forms.find((form) => listed?.has(form));
    if (restored) column.keys.set(raw, restored);
    isRestored ||= restored !== undefined;
  }
  return isRestored;
}
