import { conceptKey } from '../concept-key.js';
import { InputError, type OptionPath } from '../errors.js';
import type { Log } from '../services.js';
import type { DataReport } from '../source.js';
import { formatCount } from '../wording.js';
import type { CodeProblem } from './reading.js';
import { canonicalSystem, readCode, splitKey } from './systems.js';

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
}

/** Where a column is, as in `claims.csv, column dx1`, and the option that declares its system. */
interface Place {
  where: string;
  option?: OptionPath;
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
  system: string | undefined,
  values: Iterable<readonly [raw: string | null, cells: number]>,
  place: Place,
): CodeColumn {
  const bySystem = new Map<string, Value[]>();
  for (const [raw, cells] of values) {
    if (raw === null) continue;
    const [name, text] = splitKey(raw, system);
    if (!bySystem.has(name)) bySystem.set(name, []);
    bySystem.get(name)!.push({ raw, text, cells });
  }
  const column: CodeColumn = {
    keys: new Map(),
    codes: 0,
    leftOut: {},
    systems: [],
    examples: {},
    warnings: [],
  };
  for (const [name, own] of bySystem) readSystem(canonicalSystem(name), own, place, column);
  if (bySystem.has('') && column.keys.size === 0 && column.codes > 0) {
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
  for (const warning of warnings) log.warn(warning);
  for (const [problem, cells] of Object.entries(leftOut) as [CodeProblem, number][]) {
    log.warn(
      `${where}: left out ${formatCount(cells)} of ${formatCount(codes)} codes (${problem}). ${codeAdvice[problem]}`,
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
  const count = (shape: RegExp) =>
    values.reduce((sum, { text, cells }) => sum + (shape.test(text) ? cells : 0), 0);
  const dotted = count(/\d\.\d/) > count(/^\s*\d{4,5}\s*$/);
  const problems = new Map<CodeProblem, number>();
  let codes = 0;
  for (const { raw, text, cells } of values) {
    const { code, problem = system ? undefined : 'malformed' } = readCode(system, text, dotted);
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
  for (const problem of ['looks like ICD-10', 'looks like ICD-9'] as const) {
    const cells = problems.get(problem) ?? 0;
    if (cells > codes * mostOfOtherRevision && (cells > 2 || cells === codes)) {
      throw refuse(problem, `is declared ${system} but ${problem}`);
    }
  }
  // One value that still starts with a zero shows that the column never passed through a number.
  if (!system.startsWith('ICD9') || count(/^\s*(="|')?0\d*[1-9]/) > 0) return;
  if (problems.has('leading zeros dropped')) {
    const doubt = system === 'ICD9CM' ? '389 could be 038.9 or 389' : '331 could be 03.31 or 33.1';
    throw refuse('leading zeros dropped', `has lost its leading zeros, as in a spreadsheet, so ${doubt}`);
  }
  const lostLeadingZeros = count(system === 'ICD9CM' ? /^\s*\d\d?\.\d/ : /^\s*\d\.\d/) > 0;
  if (lostLeadingZeros && count(/^\s*\d+\.\d0\s*$/) === 0) {
    column.warnings.push(
      `${place.where} was once read as numbers. Its leading zeros are restored, but those at the end cannot ` +
        `be, so a code such as 250.10 now counts as 250.1. ${codeAdvice['leading zeros dropped']}`,
    );
  }
}
