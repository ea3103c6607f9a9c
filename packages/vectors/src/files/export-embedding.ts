import { join } from 'node:path';
import { systemOf } from '@medvec/codes';
import { dimensionsOf, InputError, vectorAt, type Embedding } from '@medvec/core';
import { writeDelimited, type ColumnType, type Tables } from '@medvec/tables';
import { conceptsPath, describeRow } from './concepts-file.js';
import { saveBareVectors, saveEmbedding } from './write-vectors.js';

export const exportFormats = ['text', 'binary', 'parquet', 'projector'] as const;
export type ExportFormat = (typeof exportFormats)[number];

const endings: [RegExp, ExportFormat][] = [
  [/\.(txt|vec)(\.gz)?$/i, 'text'],
  [/\.bin(\.gz)?$/i, 'binary'],
  [/\.parquet$/i, 'parquet'],
];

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
  tables: Tables,
): Promise<void> {
  const format = formatFor(path, given);
  if (format === 'projector') return writeProjectorFiles(exportedFiles(path, format), embedding);
  return format === 'parquet'
    ? writeParquet(path, embedding, tables)
    : saveEmbedding(path, embedding, format);
}

function formatFor(path: string, given: ExportFormat | undefined): ExportFormat {
  const implied = endings.find(([ending]) => ending.test(path))?.[1];
  const format = given ?? implied;
  if (format && exportFormats.includes(format) && (format !== 'parquet' || implied === format)) return format;
  throw new InputError(
    `End the name ${path} in .txt, .bin or .parquet, or give the format: text, binary or projector.`,
  );
}

async function writeParquet(path: string, embedding: Embedding, tables: Tables): Promise<void> {
  const columns: Record<string, ColumnType> = { concept: 'VARCHAR', label: 'VARCHAR', count: 'DOUBLE' };
  for (let column = 1; column <= dimensionsOf(embedding); column++) columns[`v${column}`] = 'FLOAT';
  function* rows() {
    for (const [row, key] of embedding.keys.entries()) {
      yield [key, ...describeRow(embedding, row), ...vectorAt(embedding, row)];
    }
  }
  await tables.write(path, columns, rows());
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
