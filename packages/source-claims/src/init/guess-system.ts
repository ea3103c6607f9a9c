import { canonicalSystem, knownSystems, readCode } from '@medvec/sdk/codes';
import type { EventKind, SystemOptions } from '../options/options.js';
import { mostly, type Column } from './sample.js';

export const kindWords: Record<EventKind, RegExp> = {
  diagnoses: /\b(dx|diag\w*|dgns|conditions?)\b/,
  procedures: /\b(pc|pcs|px|proc|procedures?|prcdr)\b/,
  drugs: /\b(drug\w*|rx|meds?|medications?)\b/,
  labs: /\b(labs?|tests?)\b/,
};

const systemsOfKind: Record<EventKind, string[]> = {
  diagnoses: ['ICD9CM', 'ICD10CM', 'SNOMED'],
  procedures: ['ICD9Proc', 'ICD10PCS', 'HCPCS', 'CPT4', 'SNOMED'],
  drugs: ['NDC', 'RxNorm'],
  labs: ['LOINC'],
};

const icd = { 9: ['ICD9CM', 'ICD9Proc'], 10: ['ICD10CM', 'ICD10PCS'] };

export const systemWords: [words: RegExp, systems: string[]][] = [
  [/\bicd 9\b/, icd[9]],
  [/\bicd 10\b/, icd[10]],
  [/\bndc\b/, ['NDC']],
  [/\bloinc\b/, ['LOINC']],
  [/\bhcpcs\b/, ['HCPCS']],
  [/\bcpt\b/, ['CPT4']],
  [/\brx ?(norm|cui)\b/, ['RxNorm']],
  [/\b(snomed\w*|sctid)\b/, ['SNOMED']],
  [/\bcui\b/, ['CUI']],
];

/** Forms that a local serial number never has. Plain digits prove nothing. */
const telltales: Record<string, RegExp> = {
  ICD9CM: /^V\d\d/i,
  ICD10CM: /^[A-DF-U]\d\d/i,
  NDC: /^0\d{10}$|-.*-/,
  LOINC: /-/,
};

/** A system only where the names and the values agree on one. Otherwise, those whose form the values have. */
export interface SystemGuess {
  system?: SystemOptions;
  fitting?: string[];
}

/** `codes` are a run of like columns, `all` the table's, and `fileWords` its name. */
export function guessSystem(codes: Column[], all: Column[], fileWords: string): SystemGuess {
  const { words } = codes[0];
  const values = codes.flatMap(({ filled }) => filled);
  if (areKeys(values)) return { system: { before: ':' } };

  const kind = kindOf(words) ?? kindOf(fileWords);
  const isOfKind = (system: string) => !kind || systemsOfKind[kind].includes(system);
  const fitting = knownSystems.filter((system) => mostly(values, (value) => fits(system, value)));
  const named = systemWords.find(([pattern]) => pattern.test(words))?.[1];
  if (named) {
    const possible = named.filter(
      (system) => fitting.includes(system) && (named.length === 1 || isOfKind(system)),
    );
    if (possible.length === 1) return { system: possible[0] };
  }
  const told = all.map((column) => systemByColumn(column, codes, isOfKind)).find((system) => system);
  if (told) return { system: told };
  const evident = fitting.filter(
    (system) => isOfKind(system) && values.some((value) => telltales[system]?.test(value)),
  );
  if (kind && !named && evident.length === 1) return { system: evident[0] };
  return { fitting: fitting.filter(isOfKind) };
}

export function areKeys(values: string[]): boolean {
  return mostly(values, (value) => /^[a-z][\w -]*:[^/]/i.test(value));
}

export function kindOf(words: string): EventKind | undefined {
  return (Object.keys(kindWords) as EventKind[]).find((kind) => kindWords[kind].test(words));
}

function fits(system: string, value: string): boolean {
  const { problem } = readCode(system, value);
  return problem === undefined || problem === 'missing';
}

/** A column of systems' names, or of ICD's versions, that is borne out by the codes beside it. */
function systemByColumn(
  told: Column,
  codes: Column[],
  isOfKind: (system: string) => boolean,
): SystemOptions | undefined {
  if (!/\b(system|vocabulary|type|version|ver|vrsn)\b/.test(told.words)) return undefined;
  const pairs = codes.flatMap(({ cells }) =>
    cells.flatMap((code, row) => (code && told.cells[row] ? [{ code, value: told.cells[row] }] : [])),
  );
  const known = pairs.filter(({ value }) => knownSystems.includes(canonicalSystem(value)));
  if (mostly(known, ({ value, code }) => fits(value, code))) return { column: told.name };

  const [, before] = /^(icd[- ]?|)(9|10)$/i.exec(told.filled[0]?.replace(/\.0$/, '') ?? '') ?? [];
  if (before === undefined) return undefined;
  const possible = [0, 1]
    .map((kind) => ({ [`${before}9`]: icd[9][kind], [`${before}10`]: icd[10][kind] }))
    .filter((values) => isOfKind(values[`${before}9`]))
    .filter((values) =>
      mostly(pairs, ({ value, code }) => {
        const version = value.replace(/\.0$/, '');
        return Object.hasOwn(values, version) && fits(values[version], code);
      }),
    );
  return possible.length === 1 ? { column: told.name, values: possible[0] } : undefined;
}
