import { basename } from 'node:path';
import { bareCode, conceptKey } from '@medvec/codes';
import { countOf, listOf, remember } from '@medvec/core';
import type { ReadingServices } from '../services.js';
import { Rf2Release } from './rf2-release.js';
import {
  checkKnown,
  currentOf,
  descendantsOf,
  partialRelease,
  refuseFilters,
  unknownBranch,
} from './terminology.js';
import type { Terminology, TerminologyFile } from './terminology.js';

const ids = {
  root: '138875005',
  isA: '116680003',
  fullySpecifiedName: '900000000000003001',
  synonym: '900000000000013009',
  preferred: '900000000000548007',
  usEnglish: '900000000000509007',
  replacedBy: '900000000000526001',
  sameAs: '900000000000527005',
};

/** A fully specified name ends in its semantic tag, as in `Asthma (disorder)`. */
const semanticTag = / \(([^()]+)\)$/;

const keyOf = (id: string) => conceptKey('SNOMED', id);

/** Whether each concept is active. */
type Concepts = Map<string, boolean>;

/** The active descriptions of the active concepts in an RF2 release. A domain is a semantic tag. */
export async function readSnomedTerminology(
  file: TerminologyFile,
  { tables, log }: ReadingServices,
): Promise<Terminology> {
  refuseFilters(file, 'A release of SNOMED CT', ['source']);
  const release = new Rf2Release(file.path, tables);
  const conceptFile = await release.need('Concept');
  const concepts: Concepts = new Map();
  await release.read(conceptFile, 'Concept', (id, isActive) => concepts.set(id, isActive));
  const branch = file.branch && (await branchOf(file, release, concepts));
  const { names, tags } = await readNames(file, release, concepts, (id) => !branch || branch.has(id));
  checkKnown(file, 'domain', tags.values());
  if (file.domain)
    for (const id of names.keys()) if (!listOf(file.domain).includes(tags.get(id)!)) names.delete(id);

  const inactive = [...concepts.values()].filter((isActive) => !isActive).length;
  if (inactive > 0) log.info(`${basename(conceptFile)}: left out ${countOf(inactive, 'inactive concept')}.`);
  const otherIds = new Map([...names.keys()].map((id) => [id, keyOf(id)]));
  const replacements = await readReplacements(release);
  for (const old of replacements.keys()) {
    const current = currentOf(old, replacements, (id) => concepts.get(id) === true);
    if (current && current !== old && names.has(current))
      for (const id of [old, keyOf(old)]) otherIds.set(id, keyOf(current));
  }
  const terms = [...names].flatMap(([id, own]) => {
    const ordered = own.sort((a, b) => a.rank - b.rank).map(({ name }) => name);
    return [...new Set(ordered)].map((name) => ({ concept: keyOf(id), name }));
  });
  return { terms, otherIds };
}

/** The preferred synonym ranks first, then the fully specified name without its tag, and then the other synonyms. */
async function readNames(
  file: TerminologyFile,
  release: Rf2Release,
  concepts: Concepts,
  isWanted: (id: string) => boolean,
) {
  const path = await release.need('Description');
  const preference = await readPreferences(release);
  const languages = listOf(file.language).map((language) => (language === 'ENG' ? 'en' : language));
  const [names, tags] = [new Map<string, { name: string; rank: number }[]>(), new Map<string, string>()];
  const [described, seen, strangers] = [new Set<string>(), new Set<string>(), new Set<string>()];
  await release.read(path, 'Description', (id, isActive, [concept, language, type, term]) => {
    described.add(concept);
    seen.add(language);
    if (!concepts.has(concept)) strangers.add(concept);
    if (!isActive || !concepts.get(concept) || !term) return;
    const isFull = type === ids.fullySpecifiedName;
    if (isFull && (language === 'en' || !tags.has(concept)))
      tags.set(concept, semanticTag.exec(term)?.[1] ?? '');
    if (
      !isWanted(concept) ||
      (!isFull && type !== ids.synonym) ||
      (file.language && !languages.includes(language))
    )
      return;
    const name = isFull ? term.replace(semanticTag, '') : term;
    remember(names, concept, () => []).push({ name, rank: isFull ? 2 : (preference.get(id) ?? 3) });
  });
  requireNone(await release.need('Concept'), [...strangers], (some) => `${some} of ${basename(path)}`);
  // A translation need not be whole.
  const unnamed = seen.has('en') || seen.size === 0 ? activeWithout(concepts, described) : [];
  requireNone(path, unnamed, (some) => `the names of ${some}`);
  checkKnown({ ...file, language: languages }, 'language', seen);
  return { names, tags };
}

/** 0 for a description that US English prefers, and 1 for one that another dialect does. */
async function readPreferences(release: Rf2Release): Promise<Map<string, number>> {
  const [path, ranks] = [await release.find('Language'), new Map<string, number>()];
  if (!path) return ranks;
  await release.read(path, 'Language', (_, isActive, [dialect, description, acceptability]) => {
    if (!isActive || acceptability !== ids.preferred || ranks.get(description) === 0) return;
    ranks.set(description, dialect === ids.usEnglish ? 0 : 1);
  });
  return ranks;
}

async function readReplacements(release: Rf2Release): Promise<Map<string, string[]>> {
  const [path, replacements] = [await release.find('Association'), new Map<string, string[]>()];
  if (!path) return replacements;
  await release.read(path, 'Association', (_, isActive, [kind, old, current]) => {
    if (isActive && (kind === ids.replacedBy || kind === ids.sameAs))
      remember(replacements, old, () => []).push(current);
  });
  return replacements;
}

async function branchOf(
  file: TerminologyFile,
  release: Rf2Release,
  concepts: Concepts,
): Promise<Set<string>> {
  const roots = listOf(file.branch).map(bareCode);
  const unknown = roots.find((root) => !concepts.get(root));
  if (unknown) throw unknownBranch(file, unknown, 'SNOMED:404684003');
  const path = await release.need('Relationship', 'branch');
  const links: string[][] = [];
  await release.read(path, 'Relationship', (_, isActive, [child, parent, type]) => {
    if (isActive && type === ids.isA) links.push([parent, child]);
  });
  // In a whole edition, every concept but the root has a parent.
  const placed = new Set([ids.root, ...links.map(([, child]) => child)]);
  if (concepts.has(ids.root))
    requireNone(path, activeWithout(concepts, placed), (some) => `the parents of ${some}`);
  return descendantsOf(roots, links);
}

function activeWithout(concepts: Concepts, covered: Set<string>): string[] {
  return [...concepts.keys()].filter((id) => concepts.get(id) && !covered.has(id));
}

function requireNone(path: string, lacking: string[], describe: (concepts: string) => string): void {
  if (lacking.length > 0)
    throw partialRelease(path, `${describe(countOf(lacking.length, 'concept'))}, such as ${lacking[0]}`);
}
