import * as applications from '@medvec/applications';
import type { ExpandedConcept, Query, ValueSetOptions } from '@medvec/applications';
import type { ConceptSpace } from '@medvec/vectors';
import { filesBehind } from './embedding-files.js';
import { folderBehind } from './normalise.js';
import { codeList } from './output-kinds.js';
import { prepareOutputs, type ReplaceOptions } from './prepare-outputs.js';
import { withServices } from './services.js';

const inputsOf = new WeakMap<ExpandedConcept, string[]>();

/** The seeds, and then the concepts of each code system that are nearest to them. */
export async function expandQuery(space: ConceptSpace, query: Query): Promise<ExpandedConcept[]> {
  const concepts = await applications.expandQuery(space, query);
  const inputs = [...filesBehind(space), ...(query.normaliser ? folderBehind(query.normaliser) : [])];
  for (const concept of concepts) inputsOf.set(concept, inputs);
  return concepts;
}

/** Writes a table if the name ends in .csv or .tsv, and a FHIR ValueSet if in .json. */
export async function saveExpansion(
  path: string,
  concepts: readonly ExpandedConcept[],
  { force, ...options }: ValueSetOptions & ReplaceOptions = {},
): Promise<void> {
  const inputs = [...new Set(concepts.flatMap((concept) => inputsOf.get(concept) ?? []))];
  await withServices('expand', {}, ({ tables }) =>
    prepareOutputs([path], { kind: codeList, inputs, force }, tables),
  );
  await applications.saveExpansion(path, concepts, options);
}
