import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { countOf, formatCount, InputError, message } from '@medvec/core';
import { readOmopConcepts, type ReadingServices } from '@medvec/ontologies';
import { writeAtomically, writeDelimited } from '@medvec/tables';
import { toConceptSet } from './concept-set.js';
import { finalRows, type ListRow } from './list-origin.js';
import { reviewTable } from './review-table.js';
import { toSql } from './sql-condition.js';
import { toValueSet, type ValueSetOptions } from './value-set.js';

export interface ListOptions extends ValueSetOptions {
  /** In a table or SQL, writes ICD codes without their dots. */
  undotted?: boolean;
  /** OMOP's CONCEPT table. With it, a .json file is a concept set for ATLAS. */
  atlas?: string;
}

/** Whether a file of this name is for review. Any other holds a finished list. */
export function isReviewTable(path: string): boolean {
  return /\.[ct]sv$/i.test(path);
}

/** Writes a table, a SQL condition, a FHIR ValueSet or a concept set. Gives the keys that OMOP's CONCEPT lacks. */
export async function saveExpansion(
  path: string,
  concepts: readonly ListRow[],
  options: ListOptions,
  services: ReadingServices,
): Promise<string[]> {
  const format = /\.(json|sql|csv|tsv)$/i.exec(path)?.[1].toLowerCase();
  if (!format) {
    throw new InputError(
      `End the name ${path} in .csv or .tsv for a table, in .sql for a condition, or in .json for a FHIR ValueSet or a concept set.`,
    );
  }
  if (options.atlas !== undefined && format !== 'json')
    throw new InputError(`A concept set for ATLAS is JSON. End the name ${path} in .json.`);
  if (options.undotted && format === 'json')
    throw new InputError('FHIR and ATLAS need codes with their dots. Undotted codes go in a table or SQL.');
  const write = (text: string) => writeAtomically(path, (draft) => writeFile(draft, text));
  const writeJson = (value: unknown) => write(`${JSON.stringify(value, null, 2)}\n`);

  if (options.atlas !== undefined) {
    const { found, lacking } = await findInOmop(options.atlas, finalRows(concepts), services);
    await writeJson(toConceptSet(found));
    return lacking;
  }
  if (format === 'json') await writeJson(toValueSet(concepts, options));
  else if (format === 'sql') await write(toSql(concepts, options));
  else {
    const { header, rows } = reviewTable(concepts, options);
    await writeDelimited(path, header, rows);
  }
  return [];
}

async function findInOmop(path: string, concepts: readonly ListRow[], services: ReadingServices) {
  const keys = concepts.map(({ key }) => key);
  const rows = await readOmopConcepts(path, keys, services);
  const lacking = keys.filter((key) => !rows.has(key));
  if (rows.size === 0) {
    throw new InputError(
      `0 of ${countOf(keys.length, 'concept')}, such as ${keys[0]}, matched ${path}. ` +
        'Download it from Athena with the vocabularies of this list.',
    );
  }
  if (lacking.length > 0) {
    services.log.warn(
      message`${basename(path)} lacks ${formatCount(lacking.length)} of ${countOf(keys.length, 'concept')}, which the concept set leaves out.`,
    );
    services.log.detail(lacking.join(', '));
  }
  const byId = new Map(keys.flatMap((key) => rows.get(key) ?? []).map((row) => [row.concept_id, row]));
  return { found: [...byId.values()], lacking };
}
