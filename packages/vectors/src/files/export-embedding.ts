import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { dimensionsOf, InputError, systemOf, vectorAt, type Embedding } from '@medvec/core';
import { writeDelimited, type ColumnType, type Tables } from '@medvec/tables';
import { conceptsPath, describeRow } from './concepts-file.js';
import { saveBareVectors, saveEmbedding } from './write-vectors.js';

export const exportFormats = ['text', 'binary', 'parquet', 'projector'] as const;
export type ExportFormat = (typeof exportFormats)[number];

const ENDINGS: [RegExp, ExportFormat][] = [
  [/\.(txt|vec)(\.gz)?$/i, 'text'],
  [/\.bin(\.gz)?$/i, 'binary'],
  [/\.parquet$/i, 'parquet'],
];

/** Writes an embedding for other tools, and gives the paths written. The Projector's `path` is a folder. */
export async function exportEmbedding(
  path: string,
  embedding: Embedding,
  { format }: { format?: ExportFormat },
  { tables }: { tables: Tables },
): Promise<string[]> {
  const implied = ENDINGS.find(([ending]) => ending.test(path))?.[1];
  format ??= implied;
  if (!format || (format === 'parquet' && implied !== format)) {
    throw new InputError(
      `End the name ${path} in .txt, .bin or .parquet, or give the format: text, binary or projector.`,
    );
  }
  await mkdir(format === 'projector' ? path : dirname(path), { recursive: true });
  if (format === 'projector') return writeProjectorFiles(path, embedding);
  if (format === 'parquet') return writeParquet(path, embedding, tables);
  await saveEmbedding(path, embedding, format);
  return [path, conceptsPath(path)];
}

async function writeParquet(path: string, embedding: Embedding, tables: Tables): Promise<string[]> {
  const columns: Record<string, ColumnType> = { concept: 'VARCHAR', label: 'VARCHAR', count: 'DOUBLE' };
  for (let column = 1; column <= dimensionsOf(embedding); column++) columns[`v${column}`] = 'FLOAT';
  function* rows() {
    for (const [row, key] of embedding.keys.entries()) {
      yield [key, ...describeRow(embedding, row), ...vectorAt(embedding, row)];
    }
  }
  await tables.write(path, columns, rows());
  return [path];
}

async function writeProjectorFiles(folder: string, embedding: Embedding): Promise<string[]> {
  const [vectors, metadata] = ['vectors.tsv', 'metadata.tsv'].map((name) => join(folder, name));
  // The Projector splits at every tab and newline, quoted or not.
  const flattened = (text: string) => text.replace(/\s+/g, ' ');
  const rows = embedding.keys.map((key, row) => [
    ...[embedding.labels?.get(key) ?? key, key, systemOf(key)].map(flattened),
    embedding.counts?.[row] ?? null,
  ]);
  await writeDelimited(metadata, ['label', 'concept', 'system', 'count'], rows);
  await saveBareVectors(vectors, embedding);
  return [vectors, metadata];
}
