import { basename } from 'node:path';
import { canonicalKey, Hierarchy, parentOf } from '@medvec/codes';
import { compareText, InputError, listOf, remember } from '@medvec/core';
import { expandPath } from '@medvec/tables';
import { isOboFile, readObo } from '../obo.js';
import type { FileOf } from '../options.js';
import type { ReadingServices } from '../services.js';
import { readLinkTable, type Link } from './link-table.js';
import { isOmopHierarchy, readOmopLinks } from './omop-links.js';

export type HierarchyFile = FileOf<'hierarchy'>;

/**
 * The hierarchy above these keys: what each code's structure shows, and what the files add. Of OMOP's tables,
 * which have tens of millions of rows, nothing else is kept.
 */
export async function readHierarchy(
  files: readonly HierarchyFile[],
  keys: readonly string[],
  services: ReadingServices,
): Promise<Hierarchy> {
  const listed = new Map<string, string[]>();
  const hierarchy = new Hierarchy((key) => listed.get(key) ?? listOf(parentOf(key)));

  const linked: [HierarchyFile, Link[]][] = [];
  const reached = () => {
    const nodes = new Set(keys);
    for (const node of nodes) for (const parent of hierarchy.parentsOf(node)) nodes.add(parent);
    return nodes;
  };
  for (const pattern of files) {
    for (const path of expandPath(pattern.path)) {
      const file = { ...pattern, path };
      const links = await readLinks(file, reached, services);
      for (const [child, parent] of links)
        if (child !== parent) remember(listed, child, () => listOf(parentOf(child))).push(parent);
      linked.push([file, links]);
    }
  }

  for (const [child, parents] of listed) listed.set(child, [...new Set(parents)].sort(compareText));

  const nodes = linked.length > 0 ? reached() : new Set<string>();
  for (const [{ path }, links] of linked) {
    if (links.some(([child]) => nodes.has(child))) continue;
    services.log.detail(`The concepts look like ${keys.slice(0, 3).join(', ')}.`);
    const sample = links.length > 0 ? ` Its children look like ${links[0][0]}.` : '';
    throw new InputError(
      `${basename(path)} gives a parent to none of the concepts.${sample} Check its \`system\` and \`columns\`.`,
    );
  }
  return hierarchy;
}

async function readLinks(file: HierarchyFile, wanted: () => Set<string>, services: ReadingServices) {
  const isObo = await isOboFile(file.path);
  if (!isObo && (await isOmopHierarchy(file, services))) return readOmopLinks(file, wanted(), services);
  if (file.concepts) {
    throw new InputError(
      `\`concepts\` goes with OMOP's CONCEPT_ANCESTOR or CONCEPT_RELATIONSHIP, and ${file.path} is neither.`,
    );
  }
  return isObo ? readOboLinks(file, services) : readLinkTable(file, services);
}

/** Records may still use an id that was merged or made obsolete, so it goes under the term that took its place. */
async function readOboLinks({ path, system }: HierarchyFile, services: ReadingServices): Promise<Link[]> {
  const keyOf = (id: string) => canonicalKey(id, typeof system === 'string' ? system : undefined) ?? id;
  return (await readObo(path, services)).flatMap(({ id, parents, replacedBy, alternativeIds }) => [
    ...[...parents, ...replacedBy].map((parent): Link => [keyOf(id), keyOf(parent)]),
    ...alternativeIds.map((other): Link => [keyOf(other), keyOf(id)]),
  ]);
}
