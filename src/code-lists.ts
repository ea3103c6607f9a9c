import { resolve } from 'node:path';
import * as codeLists from '@medvec/code-lists';
import type { ExpandedConcept, ListOptions } from '@medvec/code-lists';
import { openLabels, readHierarchy, type HierarchyFile, type LabelFile } from '@medvec/ontologies';
import type { ConceptSpace } from '@medvec/vectors';
import { filesBehind } from './embedding-files.js';
import { folderBehind } from './normalise.js';
import { codeList } from './output-kinds.js';
import { prepareOutputs, type ReplaceOptions } from './prepare-outputs.js';
import { withServices, type ServiceOptions } from './services.js';

export interface Query extends codeLists.Query {
  /** Tables of seeds, or earlier lists with a reviewer's decisions. A later file overrules an earlier one. */
  seedFiles?: readonly string[];
  /** Code books. Seeds then also find the codes that are too rare to have a vector. */
  labels?: readonly LabelFile[];
  /** Parents besides those that a code's structure shows. */
  hierarchy?: readonly HierarchyFile[];
}

const inputsOf = new WeakMap<ExpandedConcept, string[]>();

/** The seeds with their descendants, and then the concepts of each code system that are nearest to them. */
export async function expandQuery(
  space: ConceptSpace,
  query: Query,
  options: ServiceOptions = {},
): Promise<ExpandedConcept[]> {
  const seedFiles = (query.seedFiles ?? []).map((path) => resolve(path));
  const labels = (query.labels ?? []).map((file) => ({ ...file, path: resolve(file.path) }));
  const hierarchy = (query.hierarchy ?? []).map((file) => ({
    ...file,
    path: resolve(file.path),
    concepts: file.concepts && resolve(file.concepts),
  }));
  const files = [
    ...seedFiles,
    ...labels.map(({ path }) => path),
    ...hierarchy.flatMap(({ path, concepts }) => (concepts ? [path, concepts] : path)),
  ];
  const read = () =>
    withServices('expand', options, async (services) => {
      const names = await (await openLabels(labels, services))({ systems: space.systems });
      const parents = await readHierarchy(hierarchy, [...space.keys, ...names.keys()], services);
      const book = new codeLists.CodeBook(space, parents, names);
      return { book, review: await codeLists.readReview(seedFiles, book, services) };
    });

  const concepts = await codeLists.expandQuery(space, query, files.length > 0 ? await read() : {});
  const inputs = [
    ...filesBehind(space),
    ...files,
    ...(query.normaliser ? folderBehind(query.normaliser) : []),
  ];
  for (const concept of concepts) inputsOf.set(concept, inputs);
  return concepts;
}

/**
 * Writes a table if the name ends in .csv or .tsv, a condition if in .sql, and a FHIR ValueSet if in .json, or with
 * `atlas` a concept set. Gives the keys that the concept set had to leave out.
 */
export function saveExpansion(
  path: string,
  concepts: readonly ExpandedConcept[],
  options: ListOptions & ReplaceOptions & ServiceOptions = {},
): Promise<string[]> {
  const atlas = options.atlas && resolve(options.atlas);
  const inputs = [...new Set(concepts.map((concept) => inputsOf.get(concept) ?? []))]
    .flat()
    .concat(atlas ?? []);
  return withServices('expand', options, async (services) => {
    await prepareOutputs([path], { kind: codeList, inputs, force: options.force }, services.tables);
    return codeLists.saveExpansion(path, concepts, { ...options, atlas }, services);
  });
}
