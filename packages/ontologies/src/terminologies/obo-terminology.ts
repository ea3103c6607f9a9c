import { basename } from 'node:path';
import { systemOf } from '@medvec/codes';
import { countOf, listOf } from '@medvec/core';
import { readObo } from '../obo.js';
import type { ReadingServices } from '../services.js';
import {
  checkKnown,
  currentOf,
  descendantsOf,
  refuseFilters,
  unknownBranch,
  type Terminology,
  type TerminologyFile,
} from './terminology.js';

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

  // A broad synonym means more than its term, and a looser one must not take another term's own name.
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
  return { terms, otherIds };
}
