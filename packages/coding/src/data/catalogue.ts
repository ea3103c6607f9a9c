import { bareCode, type Term } from '@medvec/sdk';
import type { Terminology } from '@medvec/sdk/ontologies';
import { canonicalForm, remember } from '@medvec/sdk/unstable';

/** What a terminology knows besides its names, kept so that a saved normaliser needs no other file. */
export interface Catalogue {
  /** From an alternative or a retired id to its concept. */
  otherIds: Map<string, string>;
  /** In canonical form, the names that mean more than their concepts do, as "rash" may. */
  broadNames: string[];
  /** By preferred term: its lowest-level terms, its own first, and its primary organ class. */
  meddra?: Map<string, { terms: Term[]; organClass?: Term }>;
}

export function catalogueOf({ terms, otherIds, organClasses }: Terminology): Catalogue {
  const broadNames = terms.filter(({ isBroad }) => isBroad).map(({ name }) => canonicalForm(name));
  if (!organClasses) return { otherIds, broadNames };
  const meddra: Catalogue['meddra'] = new Map();
  for (const { concept, name, id = concept } of terms)
    remember(meddra, concept, () => ({ terms: [], organClass: organClasses.get(concept) })).terms.push({
      concept: id,
      name,
    });
  return { otherIds, broadNames, meddra };
}

/** The concept that another id stands for, if any. */
export function currentId(
  id: string,
  otherIds: ReadonlyMap<string, string>,
  isListed: (concept: string) => boolean,
): string | undefined {
  if (otherIds.has(id) || !/^(MESH:)?[CD]\d{6,9}$/.test(id) || isListed(id)) return otherIds.get(id);
  // PubTator files and terminologies write a MeSH id or a CUI now with its prefix, and now without.
  const others = id.startsWith('MESH:')
    ? [bareCode(id)]
    : ['MESH', 'CUI', 'UMLS'].map((prefix) => `${prefix}:${id}`);
  return others.find(isListed) ?? others.map((other) => otherIds.get(other)).find(Boolean);
}
