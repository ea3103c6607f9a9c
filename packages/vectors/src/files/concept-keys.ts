import { canonicalKey, conceptKey, InputError, systemOf } from '@medvec/core';
import { readKeys } from '../ontologies/key-column.js';
import type { ReadingServices } from '../services.js';

/** How the claims embedding of Choi, Chiu and Sontag marks its code systems. */
const prefixes = new Map([
  ['IDX', 'ICD9CM'],
  ['IPR', 'ICD9Proc'],
  ['N', 'NDC'],
  ['L', 'LOINC'],
  ['C', 'CPT4'],
]);

/** `IDX_250.70` as `ICD9CM:250.70`. Undefined where there is no such prefix. */
export function fromPrefixed(key: string): string | undefined {
  const [, prefix, code] = /^([A-Z]+)_(.+)$/.exec(key) ?? [];
  const system = prefixes.get(prefix);
  return system && (canonicalKey(code, system) ?? conceptKey(system, code));
}

/** A file's keys as concept keys. A word, or a code that is not well formed, stays as it is. */
export function toConceptKeys(
  keys: string[],
  system: string | undefined,
  path: string,
  { log }: ReadingServices,
): string[] {
  const share = (test: (key: string) => unknown) => keys.filter(test).length / keys.length;
  if (share((key) => /^-\d*\.\d+/.test(key)) > 1 / 4) {
    throw new InputError(`${path} has numbers where its keys should be. Each row must start with its key.`);
  }
  if (keys.some((key) => key.startsWith('IDX_')) && share(fromPrefixed) > 1 / 2) {
    return keys.map((key) => fromPrefixed(key) ?? key);
  }
  if (system === undefined) return keys.map((key) => (systemOf(key) && canonicalKey(key)) || key);

  const canonical = readKeys(keys, system, { path, option: ['system'], fate: 'kept as plain words' }, log);
  return keys.map((key) => canonical.get(key) ?? key);
}
