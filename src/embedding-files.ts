import { dirname, resolve } from 'node:path';
import type { Embedding } from '@medvec/core';
import { openLabels, type LabelFile, type ReadingServices } from '@medvec/ontologies';
import { expandPath } from '@medvec/tables';
import { ConceptSpace, conceptsPath, exportedFiles, readEmbedding, writeExport } from '@medvec/vectors';
import type { ExportFormat } from '@medvec/vectors';
import { withFileServices, type ServiceOptions } from './services.js';
import { writeOutput, type ReplaceOptions } from './write-output.js';

export interface VectorFileOptions {
  /** The code system of the file's keys, where they are bare codes. */
  system?: string;
  /** Tables of labels, as in an experiment. They come before any that lie beside the vectors. */
  labels?: readonly LabelFile[];
}

const sourceFiles = new WeakMap<Embedding, string[]>();

/** Loads word2vec text or binary, GloVe, CSV or Parquet, with the labels and counts that lie beside it. */
export function loadEmbedding(
  path: string,
  options: VectorFileOptions & ServiceOptions = {},
): Promise<ConceptSpace> {
  return withFileServices('vectors', options, (services) => readSpace(path, options, services));
}

/** Writes an embedding for other tools, and gives the paths written. For the Projector, `path` is a folder. */
export async function exportEmbedding(
  embedding: Embedding,
  path: string,
  options: { format?: ExportFormat } & ReplaceOptions & ServiceOptions = {},
): Promise<string[]> {
  const files = exportedFiles(path, options.format);
  const [file, ...sideFiles] = files;
  const output = { command: 'export', inputs: filesBehind(embedding), force: options.force, sideFiles };
  options.signal?.throwIfAborted();
  await writeOutput(file, output, (draft) =>
    writeExport(options.format === 'projector' ? dirname(draft) : draft, embedding, options.format),
  );
  return files;
}

/** The files that an embedding was loaded from, which nothing made from it may replace. */
export function filesBehind(embedding: Embedding): string[] {
  return sourceFiles.get(embedding) ?? [];
}

async function readSpace(
  pattern: string,
  { system, labels = [] }: VectorFileOptions,
  services: ReadingServices,
) {
  const embedding = await readEmbedding(resolve(pattern), { system }, services);
  const specs = labels.map((spec) => ({ ...spec, path: resolve(spec.path) }));
  const labelsFor = await openLabels(specs, services);
  const given = await labelsFor(embedding.keys);
  if (specs.length > 0 && given.size === 0) services.log.warn('No label matched a key of the vectors.');
  const space = new ConceptSpace({ ...embedding, labels: new Map([...(embedding.labels ?? []), ...given]) });
  const [path] = expandPath(resolve(pattern));
  sourceFiles.set(space, [path, conceptsPath(path), ...specs.map((spec) => spec.path)]);
  return space;
}
