import { bareCode, conceptKey, systemOf } from '../concept-key.js';
import { cpt4, hcpcs } from './hcpcs.js';
import { icd10cm, icd10pcs, icd9cm, icd9Proc } from './icd.js';
import { ndc } from './ndc.js';
import { malformed, missing, type Reading } from './reading.js';
import { cui, loinc, rxNorm, snomed } from './terminologies.js';

const systems = [icd9cm, icd9Proc, icd10cm, icd10pcs, ndc, cpt4, hcpcs, loinc, rxNorm, snomed, cui];

/** The systems whose codes are checked and made canonical. */
export const knownSystems: readonly string[] = systems.map(({ name }) => name);

const bySpelling = new Map(
  systems.flatMap((system) =>
    [system.name, system.name.toLowerCase(), ...(system.aliases ?? [])].map(
      (name) => [name, system] as const,
    ),
  ),
);

function findSystem(name: string) {
  return bySpelling.get(name) ?? bySpelling.get(name.toLowerCase().replace(/[-_ ]/g, ''));
}

/** `icd-9-cm` as `ICD9CM`. Any other system keeps its name. */
export function canonicalSystem(name: string): string {
  return findSystem(name)?.name ?? name.trim();
}

/** The ways that R, SAS, SQL, pandas and spreadsheets write "no value", in upper case. */
export const missingMarks = ['', 'NA', 'N/A', '#N/A', '<NA>', 'NULL', 'NAN', 'NONE', '\\N', '?', '.', '-'];

export function isMissing(cell: string | null | undefined): boolean {
  const text = cell?.trim() ?? '';
  return missingMarks.includes(text.toUpperCase()) || /^-+$/.test(text);
}

/** One value as a canonical code. `dotted` says that its column writes ICD codes with their dots. */
export function readCode(system: string, raw: string | null, dotted = false): Reading {
  if (raw === null || isMissing(raw)) return missing;
  const known = findSystem(system);
  if (!known) return { code: raw.trim() };
  if (raw.length > 100) return malformed;
  // ="0389" and '0389 are how people keep a spreadsheet from dropping the zeros.
  const text = raw
    .trim()
    .replace(/^="(.*)"$|^'(.*?)'?$/, '$1$2')
    .trim()
    .toUpperCase();
  if (text === '') return missing;
  return /^\d[.,]\d+E\+\d+$/.test(text) ? { problem: 'rounded by a spreadsheet' } : known.read(text, dotted);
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

/** A code may hold a colon itself, as `HP:0002648` does, so `system` gives way only to a known one. */
export function splitKey(typed: string, system?: string): [system: string, code: string] {
  const named = canonicalSystem(systemOf(typed).trim());
  if (system === undefined) return [named, bareCode(typed)];
  const given = canonicalSystem(system);
  const isKey = knownSystems.includes(named) || named.toLowerCase() === given.toLowerCase();
  return isKey ? [findSystem(named)?.name ?? given, bareCode(typed)] : [given, typed];
}

/** The key of a canonical key's category: `ICD9CM:250` for `ICD9CM:250.00`. Undefined where there are none. */
export function categoryOf(key: string): string | undefined {
  const system = findSystem(systemOf(key));
  return system?.category && conceptKey(system.name, system.category(bareCode(key)));
}
