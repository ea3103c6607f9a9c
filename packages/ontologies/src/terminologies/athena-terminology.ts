import { basename } from 'node:path';
import { canonicalKey, conceptKey } from '@medvec/codes';
import { countOf, InputError, listOf, type Term } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { openAthenaTable } from '../athena.js';
import { linksFrom } from '../hierarchies/omop-links.js';
import type { ReadingServices } from '../services.js';
import { checkKnown, fileBeside, neededBeside, unknownBranch } from './terminology.js';
import type { Terminology, TerminologyFile } from './terminology.js';

const conceptColumns = ['concept_id', 'concept_name', 'domain_id', 'vocabulary_id', 'concept_code'];
/** The ids that releases have given to English, and none. */
const english = ['4180186', '4093769', '0', ''];

export async function isAthenaFile(path: string, tables: Tables): Promise<boolean> {
  const table = await openAthenaTable(path, conceptColumns, tables);
  return conceptColumns.every((column) => table.find(column).length > 0);
}

/** OMOP's CONCEPT with the CONCEPT_SYNONYM beside it, under the keys that the `omop` layout gives. */
export async function readAthenaTerminology(
  file: TerminologyFile,
  { tables, log }: ReadingServices,
): Promise<Terminology> {
  const [sources, domains, roots] = [listOf(file.source), listOf(file.domain), listOf(file.branch)];
  const seen = { sources: new Set<string>(), domains: new Set<string>() };
  const concepts = new Map<string, Term>();
  const rootIds = new Map<string, string>();
  let invalid = 0;
  const table = await openAthenaTable(file.path, conceptColumns, tables);
  for await (const rows of table.batches([...conceptColumns, ...table.find('invalid_reason')])) {
    for (const { cells } of rows) {
      const [id, name, domain, source, code, reason = ''] = cells;
      seen.sources.add(source);
      seen.domains.add(domain);
      for (const root of roots) if (root === id || root === conceptKey(source, code)) rootIds.set(root, id);
      if ((file.source && !sources.includes(source)) || (file.domain && !domains.includes(domain))) continue;
      if (/^[DU]$/.test(reason)) invalid++;
      else if (id !== '0' && name)
        concepts.set(id, { concept: canonicalKey(code, source) ?? conceptKey(source, code), name });
    }
  }
  checkKnown(file, 'source', seen.sources);
  checkKnown(file, 'domain', seen.domains);
  const unknown = roots.find((root) => !rootIds.has(root));
  if (unknown) throw unknownBranch(file, unknown, 'SNOMED:404684003 or 441840');
  if (invalid > 0)
    log.info(`${basename(file.path)}: left out ${countOf(invalid, 'concept')} no longer valid.`);
  if (file.branch) {
    const branch = await branchOf(file, rootIds, tables);
    for (const id of concepts.keys()) if (!branch.has(id)) concepts.delete(id);
  }
  return {
    terms: [...concepts.values(), ...(await synonymsOf(file, concepts, tables))],
    otherIds: new Map([...concepts].map(([id, { concept }]) => [id, concept])),
  };
}

/** CONCEPT_ANCESTOR has only standard concepts and their classes. What lies below another is in CONCEPT_RELATIONSHIP. */
async function branchOf(
  file: TerminologyFile,
  rootIds: Map<string, string>,
  tables: Tables,
): Promise<Set<string>> {
  const roots = new Set(rootIds.values());
  const [branch, unplaced] = [new Set(roots), new Set(roots)];
  const relationships = fileBeside(file, 'CONCEPT_RELATIONSHIP');
  const ancestors = relationships
    ? fileBeside(file, 'CONCEPT_ANCESTOR')
    : neededBeside(file, 'CONCEPT_ANCESTOR', 'branch');
  if (ancestors) {
    const columns = ['ancestor_concept_id', 'descendant_concept_id'];
    for await (const rows of (await openAthenaTable(ancestors, columns, tables)).batches(columns)) {
      for (const { cells } of rows) {
        if (roots.has(cells[0])) branch.add(cells[1]);
        for (const id of cells) unplaced.delete(id);
      }
    }
  }
  if (unplaced.size > 0 && relationships) {
    const table = await openAthenaTable(relationships, ['concept_id_1', 'concept_id_2'], tables);
    for (const [child, parent] of await linksFrom(table, [...unplaced], 'down', tables)) {
      branch.add(child);
      for (const id of [child, parent]) unplaced.delete(id);
    }
    // A concept with a parent and no child is a leaf, which may well be one of several branches.
    if (unplaced.size > 0)
      for (const [child] of await linksFrom(table, [...unplaced], 'up', tables)) unplaced.delete(child);
  }
  const [lost] = [...rootIds].find(([, id]) => unplaced.has(id) || branch.size === 1) ?? [];
  if (lost === undefined) return branch;
  const advice = relationships
    ? 'Name a concept that has others below it.'
    : "CONCEPT_ANCESTOR has only standard concepts: for any other, put the release's CONCEPT_RELATIONSHIP there too.";
  throw new InputError(`Nothing lies below "${lost}" in the files beside ${file.path}. ${advice}`, {
    option: ['branch'],
  });
}

async function synonymsOf(
  file: TerminologyFile,
  concepts: Map<string, Term>,
  tables: Tables,
): Promise<Term[]> {
  const languages = listOf(file.language ?? 'ENG').flatMap((language) => {
    if (language === 'ENG' || /^\d+$/.test(language)) return language === 'ENG' ? english : language;
    throw new InputError("Give Athena's languages as ENG, or by their language_concept_id.", {
      option: ['language'],
    });
  });
  const path = fileBeside(file, 'CONCEPT_SYNONYM');
  if (!path) return [];
  const columns = ['concept_id', 'concept_synonym_name'];
  const table = await openAthenaTable(path, columns, tables);
  const synonyms: Term[] = [];
  for await (const rows of table.batches([...columns, ...table.find('language_concept_id')])) {
    for (const { cells } of rows) {
      const [id, name, language = ''] = cells;
      const concept = concepts.get(id)?.concept;
      if (concept && name && languages.includes(language)) synonyms.push({ concept, name });
    }
  }
  return synonyms;
}
