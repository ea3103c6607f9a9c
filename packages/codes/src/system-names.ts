import { distance } from 'fastest-levenshtein';
import { remember } from '@medvec/core';
import { cpt4, hcpcs } from './hcpcs.js';
import { icd10, icd10cm, icd10pcs, icd9cm, icd9Proc } from './icd.js';
import { ndc } from './ndc.js';
import type { CodeSystem } from './reading.js';
import { cui, loinc, rxNorm, snomed } from './terminologies.js';

const systems = [icd9cm, icd9Proc, icd10cm, icd10pcs, icd10, ndc, cpt4, hcpcs, loinc, rxNorm, snomed, cui];

/** The systems whose codes are checked and made canonical. */
export const knownSystems: readonly string[] = systems.map(({ name }) => name);

/** Names that leave the revision or the volume open. */
const families: [RegExp, CodeSystem[]][] = [
  [/^icd0?9$/, [icd9cm, icd9Proc]],
  [/^icd10(dx|diag(nos[ie]s)?|[a-z])$/, [icd10cm, icd10pcs, icd10]],
  [/^icd(cm|dx|diag(nos[ie]s)?|proc(edures?)?)?$/, [icd9cm, icd9Proc, icd10cm, icd10pcs, icd10]],
];

/** Other countries' editions, such as ICD-10-GM, are one letter from ICD-10-CM but no slips. */
const nationalEdition = /^icd10(?!mc|p[cs])[a-z]{2}$/;
/** Shorter names, such as NDC and CPT, are one letter from too many others. */
const shortestToCorrect = 5;
const mostRemembered = 1000;

const remembered = new Map<string, CodeSystem[]>();

/** The known systems that a name may stand for: none if it is a private name, and several if it is unclear. */
export function systemsNamed(name: string): CodeSystem[] {
  if (remembered.size > mostRemembered) remembered.clear();
  return remember(remembered, name, () => {
    const plain = name
      .toLowerCase()
      .replace(/[^\p{L}\d]/gu, '')
      .replace(/(codes?|id)$/, '');
    const spelt = systems.filter((own) => own.name.toLowerCase() === plain || own.aliases?.test(plain));
    if (spelt.length > 0 || nationalEdition.test(plain)) return spelt;
    const family = families.find(([shape]) => shape.test(plain));
    return family?.[1] ?? systems.filter((own) => isSlipFor(plain, own.name.toLowerCase()));
  });
}

/** One letter is wrong, or the letters are out of order. Other digits make another system, as in ICD-11. */
function isSlipFor(typed: string, name: string): boolean {
  const digits = (text: string) => text.replace(/\D/g, '');
  const sorted = (text: string) => [...text].sort().join('');
  if (name.length < shortestToCorrect || digits(typed) !== digits(name)) return false;
  return distance(typed, name) === 1 || (distance(typed, name) === 2 && sorted(typed) === sorted(name));
}

export function findSystem(name: string): CodeSystem | undefined {
  const fitting = systemsNamed(name);
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** `icd-9-cm` as `ICD9CM`. Any other system keeps its name. */
export function canonicalSystem(name: string): string {
  return findSystem(name)?.name ?? name.trim();
}

/** What is wrong with a name, such as `ICD-9`, that fits several systems. */
export function unclearSystem(name: string): string | undefined {
  const fitting = systemsNamed(name).map((system) => system.name);
  return fitting.length > 1 ? `The system "${name}" could be ${fitting.join(' or ')}. Say which.` : undefined;
}
