import { basename } from 'node:path';
import { canonicalKey, conceptKey, currentKey, readKeys, systemOf, type SystemRule } from '@medvec/codes';
import { InputError, message, total, type Log } from '@medvec/core';
import type { ReadingServices } from '@medvec/ontologies';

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
  system: SystemRule | undefined,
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
  if (system === undefined) return keys.map((key) => (systemOf(key) && canonicalKey(key)) || currentKey(key));

  const canonical = readKeys(keys, system, { path, option: ['system'], fate: 'kept as plain words' }, log);
  return keys.map((key) => canonical.get(key) ?? key);
}

/** Where an old key, such as `HCPCS:99213`, and its new spelling each have a vector, the old one keeps its key. */
export function keepTwinsApart(written: string[], keys: string[], path: string, log: Log): string[] {
  const isOld = keys.map((key, row) => key !== written[row] && key === currentKey(written[row]));
  const taken = new Set(keys.filter((_, row) => !isOld[row]));
  const apart = keys.map((key, row) =>
    isOld[row] && (taken.has(key) || !taken.add(key)) ? written[row] : key,
  );
  const twins = apart.filter((key, row) => key !== keys[row]);
  if (twins.length > 0) {
    log.warn(
      message`${basename(path)} has ${total(twins.length, 'concept')} under two keys, as CPT4:99213 and HCPCS:99213 are one. Both vectors are kept, but records and ontologies meet only that of the canonical key. Train again to join them.`,
    );
    log.detail(`The other keys include ${twins.slice(0, 3).join(', ')}.`);
  }
  return apart;
}
