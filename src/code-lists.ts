import { resolve } from 'node:path';
import * as codeLists from '@medvec/code-lists';
import type { ExpandedConcept, ListOptions, ListTotals } from '@medvec/code-lists';
import { systemOf } from '@medvec/codes';
import { Gate, requireCapability, smallestCell } from '@medvec/core';
import { openLabels, readHierarchy, type HierarchyFile, type LabelFile } from '@medvec/ontologies';
import { labelsFor, withStages } from '@medvec/runner';
import type { ConceptSpace } from '@medvec/vectors';
import { filesBehind } from './embedding-files.js';
import type { OpenExperimentConfig } from './experiment-config.js';
import { folderBehind } from './normalise.js';
import { withFileServices, type ServiceOptions } from './services.js';
import { experimentFiles, writeOutput, type ReplaceOptions } from './write-output.js';

export interface Query extends codeLists.Query {
  /** Tables of seeds, or earlier lists with a reviewer's decisions. A later file overrules an earlier one. */
  seedFiles?: readonly string[];
  /** Code books. Seeds then also find the codes that are too rare to have a vector. */
  labels?: readonly LabelFile[];
  /** Parents besides those that a code's structure shows. */
  hierarchy?: readonly HierarchyFile[];
  /** An experiment. Each row's `patients` and `adds` are counted among all of its patients, held out or not. */
  records?: string | OpenExperimentConfig;
  /** One of that experiment's sources. It may be left out where there is only one. */
  source?: string;
}

const madeFrom = new WeakMap<ExpandedConcept, { inputs: string[]; totals?: ListTotals }>();

/** The seeds with their descendants, and then the concepts of each code system that are nearest to them. */
export async function expandQuery(
  space: ConceptSpace,
  query: Query,
  options: ServiceOptions = {},
): Promise<ExpandedConcept[]> {
  const seedFiles = (query.seedFiles ?? []).map((path) => resolve(path));
  const labelFiles = (query.labels ?? []).map((file) => ({ ...file, path: resolve(file.path) }));
  const hierarchyFiles = (query.hierarchy ?? []).map((file) => ({
    ...file,
    path: resolve(file.path),
    concepts: file.concepts && resolve(file.concepts),
  }));
  const files = [
    ...seedFiles,
    ...labelFiles.map(({ path }) => path),
    ...hierarchyFiles.flatMap(({ path, concepts }) => (concepts ? [path, concepts] : path)),
  ];
  const records =
    query.records === undefined ? undefined : await readRecords(query.records, query.source, space, options);

  const concepts = await withFileServices('expand', options, async (services) => {
    const { log } = services;
    if (files.length === 0 && !records) return codeLists.expandQuery(space, query, { log });
    const keys = [...space.keys, ...(records?.listable ?? [])];
    const given = await (await openLabels(labelFiles, services))({ systems: systemsOf(keys) });
    const labels = new Map([...(records?.labels ?? []), ...given, ...(space.labels ?? [])]);
    const hierarchy = await readHierarchy(hierarchyFiles, [...keys, ...labels.keys()], services);
    const book = new codeLists.CodeBook({ keys, labels, hierarchy });
    const review = await codeLists.readReview(seedFiles, book, services);
    return codeLists.expandQuery(space, query, { book, review, log });
  });
  const inputs = [
    ...filesBehind(space),
    ...files,
    ...(records?.files ?? []),
    ...(query.normaliser ? folderBehind(query.normaliser) : []),
  ];
  const made = { inputs, totals: records?.patients.count(concepts) };
  for (const concept of concepts) madeFrom.set(concept, made);
  return concepts;
}

/** For a list as `expandQuery` gave it with `records`: how many patients there are, and how many its seeds select. */
export function listTotals(concepts: readonly ExpandedConcept[]): ListTotals | undefined {
  return madeFrom.get(concepts[0])?.totals;
}

const systemsOf = (keys: readonly string[]) => [...new Set(keys.map(systemOf))].filter(Boolean);

/** Every patient's concepts, and the codes that a list may name: those that pass the gate, and the code book's. */
async function readRecords(
  config: string | OpenExperimentConfig,
  name: string | undefined,
  space: ConceptSpace,
  options: ServiceOptions,
) {
  const { builtIns } = await import('./built-ins.js');
  return withStages(builtIns, config, options, async (graph) => {
    const source = requireCapability(await graph.source(name, { everyone: true }), 'patients');
    const patients = await codeLists.PatientConcepts.read(source.eventBatches!());
    const gate = new Gate(Math.max(smallestCell, source.minPatients ?? 0));
    const listable = patients.keys.filter((_, id) => gate.passes(patients.patients[id]));
    const systems = systemsOf([...space.keys, ...listable]);
    const isListable = new Set(listable);
    const labels = new Map([
      ...((await source.codeBook?.(systems)) ?? []),
      ...[...(await source.labels(gate))].filter(([key]) => isListable.has(key)),
      ...(await labelsFor(graph, { systems }, gate)),
    ]);
    return { patients, listable, labels, files: experimentFiles(graph, config) };
  });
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
  const inputs = [...new Set(concepts.map((concept) => madeFrom.get(concept)))]
    .flatMap((made) => made?.inputs ?? [])
    .concat(atlas ?? []);
  return withFileServices('expand', options, (services) =>
    writeOutput(path, { command: 'expand', inputs, force: options.force }, (draft) =>
      codeLists.saveExpansion(draft, concepts, { ...options, atlas }, services),
    ),
  );
}
