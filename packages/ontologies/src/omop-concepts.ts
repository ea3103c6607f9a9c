import { bareCode, canonicalKey, canonicalSystem, conceptKey, systemOf } from '@medvec/codes';
import { remember } from '@medvec/core';
import { expandPath, firstLinesOf } from '@medvec/tables';
import { openAthenaTable } from './athena.js';
import type { ReadingServices } from './services.js';
import type { Wanted } from './umls-names.js';

const nameColumns = ['concept_id', 'vocabulary_id', 'concept_code', 'concept_name'] as const;
const allColumns = [
  ...nameColumns,
  'domain_id',
  'concept_class_id',
  'standard_concept',
  'invalid_reason',
] as const;

/** A row of OMOP's CONCEPT, with '' for an empty cell. */
export type OmopConcept = Record<(typeof allColumns)[number], string>;

export async function isConceptTable(path: string): Promise<boolean> {
  const lines = await firstLinesOf(path, 10);
  return lines.some((line) => nameColumns.every((column) => line.toLowerCase().includes(column)));
}

/** The row of each wanted key, by its code or, in the system OMOP, its id. Of two, a valid one comes first. */
export async function readOmopConcepts(
  pattern: string,
  wanted: Wanted,
  { tables }: ReadingServices,
  columns: readonly (keyof OmopConcept)[] = allColumns,
): Promise<Map<string, OmopConcept>> {
  const keys = 'systems' in wanted ? undefined : new Set(wanted);
  const systems = new Set('systems' in wanted ? wanted.systems : wanted.map(systemOf));
  // Reading each of millions of codes would be slow, and only its case and punctuation can differ from a key's.
  const skeleton = (code: string) => code.replace(/\W/g, '').toUpperCase();
  const codes = keys && new Set([...keys].map((key) => skeleton(bareCode(key))));
  const isOfWantedSystem = new Map<string, boolean>();
  const found = new Map<string, OmopConcept>();

  for (const path of expandPath(pattern)) {
    const table = await openAthenaTable(path, [...columns], tables);
    for await (const rows of table.batches(columns)) {
      for (const { cells, line } of rows) {
        const [written, vocabulary, code] = cells;
        const isWanted = remember(isOfWantedSystem, vocabulary, () =>
          systems.has(canonicalSystem(vocabulary)),
        );
        const id = written.replace(/\.0$/, '');
        const own = [
          ...(systems.has('OMOP') ? [conceptKey('OMOP', id)] : []),
          ...(isWanted && (codes?.has(skeleton(code)) ?? true)
            ? [canonicalKey(code, vocabulary) ?? conceptKey(vocabulary, code)]
            : []),
        ].filter((key) => keys?.has(key) ?? true);
        if (own.length === 0) continue;
        if (!/^\d{1,15}$/.test(id)) throw table.fault(line, `"${written}" is not a concept id.`);
        const filled = columns.map((column, at) => [
          column,
          /^(NULL|NA|\\N)$/.test(cells[at]) ? '' : cells[at],
        ]);
        const concept = { ...(Object.fromEntries(filled) as OmopConcept), concept_id: id };
        for (const key of own)
          if (!found.has(key) || (found.get(key)!.invalid_reason && !concept.invalid_reason))
            found.set(key, concept);
      }
    }
  }
  return found;
}

export async function readOmopNames(path: string, wanted: Wanted, services: ReadingServices) {
  const concepts = await readOmopConcepts(path, wanted, services, nameColumns);
  return new Map(
    [...concepts].flatMap(([key, { concept_name: name }]) => (name ? [[key, name] as const] : [])),
  );
}
