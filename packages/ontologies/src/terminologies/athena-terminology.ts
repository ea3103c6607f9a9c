import { basename } from 'node:path';
import { canonicalKey, conceptKey } from '@medvec/codes';
import { countOf, InputError, listOf, type Term } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { openAthenaTable } from '../athena.js';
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
    const branch = await branchOf(file, [...rootIds.values()], tables);
    for (const id of concepts.keys()) if (!branch.has(id)) concepts.delete(id);
  }
  return {
    terms: [...concepts.values(), ...(await synonymsOf(file, concepts, tables))],
    otherIds: new Map([...concepts].map(([id, { concept }]) => [id, concept])),
  };
}

async function branchOf(file: TerminologyFile, roots: string[], tables: Tables): Promise<Set<string>> {
  const columns = ['ancestor_concept_id', 'descendant_concept_id'];
  const table = await openAthenaTable(neededBeside(file, 'CONCEPT_ANCESTOR', 'branch'), columns, tables);
  const branch = new Set(roots);
  for await (const rows of table.batches(columns)) {
    for (const { cells } of rows) if (roots.includes(cells[0])) branch.add(cells[1]);
  }
  return branch;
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
