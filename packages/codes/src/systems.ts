import { bareCode, conceptKey, systemOf } from './concept-key.js';
import { malformed, missing, type Reading } from './reading.js';
import { canonicalSystem, findSystem, knownSystems, systemsNamed } from './system-names.js';

/** A long number as a spreadsheet, R or pandas prints it: `1.23457E+15`, `3.6e+07`, `4e+07`. */
const rounded = /^\d([.,]\d+E\+?|E\+)\d+$/i;

/** The ways that R, SAS, SQL, pandas and spreadsheets write "no value", in upper case. */
export const missingMarks = ['', 'NA', 'N/A', '#N/A', '<NA>', 'NULL', 'NAN', 'NONE', '\\N', '?', '.', '-'];

export function isMissing(cell: string | null | undefined): boolean {
  const text = cell?.trim() ?? '';
  return missingMarks.includes(text.toUpperCase()) || /^-+$/.test(text);
}

/** One value as a canonical code. `dotted` says that its column writes ICD codes with their dots. */
export function readCode(system: string, raw: string | null, dotted = false): Reading {
  if (raw === null || isMissing(raw)) return missing;
  if (rounded.test(raw.trim())) return { problem: 'rounded by a spreadsheet' };
  const [known, another] = systemsNamed(system);
  if (another) return { problem: 'system unclear' };
  if (!known) return { code: raw.trim() };
  if (raw.length > 100) return malformed;
  // ="0389" and '0389 are how people keep a spreadsheet from dropping the zeros.
  const text = raw
    .trim()
    .replace(/^="(.*)"$|^'(.*?)'?$/, '$1$2')
    .trim()
    .toUpperCase();
  return text === '' ? missing : known.read(text, dotted);
}

/**
 * A key as a user types it, such as `icd9cm:25000`, in canonical form. With `system`, a bare code will do.
 * Undefined where it names no system, or its code is not well formed.
 */
export function canonicalKey(typed: string, system?: string): string | undefined {
  const [name, raw] = splitKey(typed, system);
  const code = name && readCode(name, raw).code;
  return code ? conceptKey(name, code) : undefined;
}

/** A key that medvec stored, as it is spelt now: 0.1.0 kept these systems' codes under the name and form given. */
export function currentKey(stored: string): string {
  const system = systemOf(stored);
  const isSettled = knownSystems.includes(system) && !['CPT4', 'HCPCS', 'ICD10'].includes(system);
  if (isSettled || !findSystem(system)) return stored;
  const [code, ...suffix] = bareCode(stored).split('/');
  const key = canonicalKey(code, system);
  return key ? [key, ...suffix].join('/') : stored;
}

/** A code may hold a colon itself, as `HP:0002648` does, so `system` gives way only to a known one. */
export function splitKey(typed: string, system?: string): [system: string, code: string] {
  const named = canonicalSystem(systemOf(typed).trim());
  if (system === undefined) return [named, bareCode(typed)];
  const given = canonicalSystem(system);
  const isKey =
    knownSystems.includes(named) ||
    named.toLowerCase() === given.toLowerCase() ||
    systemsNamed(named).some(({ name }) => name === given);
  return isKey ? [findSystem(named)?.name ?? given, bareCode(typed)] : [given, typed];
}

/** The key of a canonical key's category: `ICD9CM:250` for `ICD9CM:250.00`. Undefined where there are none. */
export function categoryOf(key: string): string | undefined {
  const system = findSystem(systemOf(key));
  return system?.category && conceptKey(system.name, system.category(bareCode(key)));
}
