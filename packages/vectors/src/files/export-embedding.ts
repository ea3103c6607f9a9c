import { join } from 'node:path';
import { systemOf } from '@medvec/codes';
import { dimensionsOf, InputError, type Embedding } from '@medvec/core';
import { writeColumns, writeDelimited, type OutputType } from '@medvec/tables';
import { conceptsPath } from './concepts-file.js';
import { saveBareVectors, saveEmbedding } from './write-vectors.js';

export const exportFormats = ['text', 'binary', 'parquet', 'projector'] as const;
export type ExportFormat = (typeof exportFormats)[number];

const endings: [RegExp, ExportFormat][] = [
  [/\.(txt|vec)(\.gz)?$/i, 'text'],
  [/\.bin(\.gz)?$/i, 'binary'],
  [/\.parquet$/i, 'parquet'],
];

/** So many vectors are turned into columns within the processor's cache. */
const batchRows = 1000;

/** The files that an export consists of. The Projector's `path` is a folder. */
export function exportedFiles(path: string, given?: ExportFormat): string[] {
  const format = formatFor(path, given);
  if (format === 'projector') return ['vectors.tsv', 'metadata.tsv'].map((name) => join(path, name));
  return format === 'parquet' ? [path] : [path, conceptsPath(path)];
}

/** Writes an embedding for other tools, into folders that exist. */
export function writeExport(
  path: string,
  embedding: Embedding,
  given: ExportFormat | undefined,
): Promise<void> {
  const format = formatFor(path, given);
  if (format === 'projector') return writeProjectorFiles(exportedFiles(path, format), embedding);
  return format === 'parquet' ? writeParquet(path, embedding) : saveEmbedding(path, embedding, format);
}

function formatFor(path: string, given: ExportFormat | undefined): ExportFormat {
  const implied = endings.find(([ending]) => ending.test(path))?.[1];
  const format = given ?? implied;
  if (format && exportFormats.includes(format) && (format !== 'parquet' || implied === format)) return format;
  throw new InputError(
    `End the name ${path} in .txt, .bin or .parquet, or give the format: text, binary or projector.`,
  );
}

function writeParquet(path: string, embedding: Embedding): Promise<void> {
  const { keys, labels, counts, vectors } = embedding;
  const dimensions = dimensionsOf(embedding);
  const columns: Record<string, OutputType> = { concept: 'VARCHAR', label: 'VARCHAR', count: 'DOUBLE' };
  for (let column = 1; column <= dimensions; column++) columns[`v${column}`] = 'FLOAT';
  function* batches() {
    for (let first = 0; first < keys.length; first += batchRows) {
      const some = keys.slice(first, first + batchRows);
      const values = Array.from({ length: dimensions }, () => new Float32Array(some.length));
      for (let row = 0, at = first * dimensions; row < some.length; row++)
        for (let column = 0; column < dimensions; column++) values[column][row] = vectors.data[at++];
      yield [
        some,
        some.map((key) => labels?.get(key) ?? null),
        Float64Array.from(some, (_, row) => counts?.[first + row] ?? NaN),
        ...values,
      ];
    }
  }
  return writeColumns(path, columns, batches());
}

async function writeProjectorFiles([vectors, metadata]: string[], embedding: Embedding): Promise<void> {
  // The Projector splits at every tab and newline, quoted or not.
  const flattened = (text: string) => text.replace(/\s+/g, ' ');
  const rows = embedding.keys.map((key, row) => [
    ...[embedding.labels?.get(key) ?? key, key, systemOf(key)].map(flattened),
    embedding.counts?.[row] ?? null,
  ]);
  await writeDelimited(metadata, ['label', 'concept', 'system', 'count'], rows);
  await saveBareVectors(vectors, embedding);
}
