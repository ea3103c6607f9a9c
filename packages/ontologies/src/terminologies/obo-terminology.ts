import { basename } from 'node:path';
import { systemOf } from '@medvec/codes';
import { countOf, listOf, remember } from '@medvec/core';
import { readObo } from '../obo.js';
import type { ReadingServices } from '../services.js';
import {
  checkKnown,
  currentOf,
  descendantsOf,
  refuseFilters,
  unknownBranch,
  type PublishedTerm,
  type Terminology,
  type TerminologyFile,
} from './terminology.js';

type OboTerms = Awaited<ReturnType<typeof readObo>>;

export async function readOboTerminology(
  file: TerminologyFile,
  services: ReadingServices,
): Promise<Terminology> {
  refuseFilters(file, 'An OBO file', ['language']);
  const all = await readObo(file.path, services);
  const current = new Map(all.filter(({ isObsolete }) => !isObsolete).map((term) => [term.id, term]));
  const replacements = new Map<string, readonly string[]>([
    ...all.flatMap(({ id, alternativeIds }) => alternativeIds.map((other) => [other, [id]] as const)),
    ...all.flatMap(({ id, replacedBy }) => (replacedBy.length > 0 ? [[id, replacedBy] as const] : [])),
  ]);
  const otherIds = new Map<string, string>();
  for (const other of replacements.keys()) {
    const concept = currentOf(other, replacements, (id) => current.has(id));
    if (concept && concept !== other) otherIds.set(other, concept);
  }
  if (current.size < all.length) {
    services.log.info(
      `${basename(file.path)}: left out ${countOf(all.length - current.size, 'obsolete term')}.`,
    );
  }

  checkKnown(file, 'source', [...current.keys()].map(systemOf));
  checkKnown(
    file,
    'domain',
    all.flatMap(({ namespace }) => namespace ?? []),
  );
  const roots = listOf(file.branch).map((root) => {
    if (current.has(root) || otherIds.has(root)) return otherIds.get(root) ?? root;
    throw unknownBranch(file, root, all[0].id);
  });
  const branch = descendantsOf(
    roots,
    all.flatMap(({ id, parents }) => parents.map((parent) => [parent, id])),
  );
  const kept = [...current.values()].filter(
    ({ id, namespace = '' }) =>
      (!file.branch || branch.has(id)) &&
      (!file.source || listOf(file.source).includes(systemOf(id))) &&
      (!file.domain || listOf(file.domain).includes(namespace)),
  );

  // A synonym that is not exact must not take another term's own name.
  const exactOf = ({ name, synonyms }: (typeof all)[number]) => [
    ...(name ? [name] : []),
    ...synonyms.filter(({ scope }) => scope === 'EXACT').map(({ text }) => text),
  ];
  const taken = new Set(kept.flatMap(exactOf).map((name) => name.toLowerCase()));
  const terms = kept.flatMap((term) => {
    const loose = term.synonyms.filter(
      ({ text, scope }) => scope !== 'BROAD' && !taken.has(text.toLowerCase()),
    );
    return [...exactOf(term), ...loose.map(({ text }) => text)].map((name) => ({ concept: term.id, name }));
  });
  const named = new Set(terms.map(({ name }) => name.toLowerCase()));
  return {
    terms: [...terms, ...broadNamesOf(kept, all).filter(({ name }) => !named.has(name.toLowerCase()))],
    otherIds,
  };
}

/** Each broad synonym goes to the one term that has it, or to the one that all others that have it lie under. */
function broadNamesOf(kept: OboTerms, all: OboTerms): PublishedTerm[] {
  const claims = new Map<string, PublishedTerm[]>();
  for (const { id, synonyms } of kept) {
    for (const { text } of synonyms.filter(({ scope }) => scope === 'BROAD'))
      remember(claims, text.toLowerCase(), () => []).push({ concept: id, name: text, isBroad: true });
  }
  const parentsOf = new Map(all.map(({ id, parents }) => [id, parents]));
  const liesUnder = (id: string, top: string) => {
    const above = new Set([id]);
    for (const one of above) for (const parent of parentsOf.get(one) ?? []) above.add(parent);
    return above.has(top);
  };
  return [...claims.values()].flatMap(
    (terms) => terms.find((top) => terms.every(({ concept }) => liesUnder(concept, top.concept))) ?? [],
  );
}
