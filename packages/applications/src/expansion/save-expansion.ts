import { writeFile } from 'node:fs/promises';
import { bareCode, systemOf } from '@medvec/codes';
import { InputError } from '@medvec/core';
import { writeAtomically, writeDelimited } from '@medvec/tables';
import type { ExpandedConcept } from './expand-query.js';
import { toValueSet, type ValueSetOptions } from './value-set.js';

/** Writes a table if the name ends in .csv or .tsv, and a FHIR ValueSet if in .json. */
export async function saveExpansion(
  path: string,
  concepts: readonly ExpandedConcept[],
  options?: ValueSetOptions,
): Promise<void> {
  if (/\.json$/i.test(path)) {
    const text = `${JSON.stringify(toValueSet(concepts, options), null, 2)}\n`;
    return writeAtomically(path, (draft) => writeFile(draft, text));
  }
  if (!/\.[ct]sv$/i.test(path)) {
    throw new InputError(
      `End the name ${path} in .csv or .tsv for a table, or in .json for a FHIR ValueSet.`,
    );
  }
  return writeDelimited(
    path,
    ['concept', 'system', 'code', 'label', 'similarity', 'seed'],
    concepts.map(({ key, label, similarity, seed }) => [
      key,
      systemOf(key),
      bareCode(key),
      label,
      Number(similarity.toFixed(6)),
      seed,
    ]),
  );
}
