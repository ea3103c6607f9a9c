import { bareCode, remember, type Term } from '@medvec/sdk';
import type { Terminology } from '@medvec/sdk/ontologies';

/** What a terminology knows besides its names, kept so that a saved normaliser needs no other file. */
export interface Catalogue {
  /** From an alternative or a retired id to its concept. */
  otherIds: Map<string, string>;
  /** By preferred term: its lowest-level terms, its own first, and its primary organ class. */
  meddra?: Map<string, { terms: Term[]; organClass?: Term }>;
}

export function catalogueOf({ terms, otherIds, organClasses }: Terminology): Catalogue {
  if (!organClasses) return { otherIds };
  const meddra: Catalogue['meddra'] = new Map();
  for (const { concept, name, id = concept } of terms)
    remember(meddra, concept, () => ({ terms: [], organClass: organClasses.get(concept) })).terms.push({
      concept: id,
      name,
    });
  return { otherIds, meddra };
}

/** The concept that another id stands for, if any. */
export function currentId(
  id: string,
  otherIds: ReadonlyMap<string, string>,
  isListed: (concept: string) => boolean,
): string | undefined {
  if (otherIds.has(id) || !/^(MESH:)?[CD]\d{6,9}$/.test(id) || isListed(id)) return otherIds.get(id);
  // PubTator files and MEDIC write a MeSH id now with its prefix, and now without.
  const other = id.startsWith('MESH:') ? bareCode(id) : `MESH:${id}`;
  return isListed(other) ? other : otherIds.get(other);
}
