import {
  createEmbedding,
  dimensionsOf,
  InputError,
  message,
  total,
  vectorAt,
  type Embedding,
  type Log,
} from '@medvec/core';
import { basename } from 'node:path';
import { firstLinesOf, startOf } from '@medvec/tables';
import type { ReadingServices } from '@medvec/ontologies';
import { isBinary, readBinaryVectors } from './binary-vectors.js';
import { readTableVectors } from './table-vectors.js';
import { readTextVectors } from './text-vectors.js';
import { checkSize, parseHeader, type VectorBatch } from './vector-batch.js';

export async function formatOf(path: string): Promise<'binary' | 'text' | 'table'> {
  if (isBinary(await startOf(path))) return 'binary';
  const [line] = await firstLinesOf(path);
  if (line === undefined) return 'table';
  if (parseHeader(line, `${path}:1`)) return 'text';
  return /\.[ct]sv(\.gz)?$/i.test(path) || /^[^ \t]*[,;][^ \t]+$/.test(line) ? 'table' : 'text';
}

/** The rows of a word2vec, GloVe or tabular file, gzip or not, with their keys as it spells them. */
export async function* readVectorBatches(
  path: string,
  { tables, signal }: Omit<ReadingServices, 'log'>,
): AsyncGenerator<VectorBatch> {
  const format = await formatOf(path);
  if (format === 'table') yield* readTableVectors(path, tables);
  else yield* format === 'binary' ? readBinaryVectors(path, signal) : readTextVectors(path, signal);
}

/** The rows that `keep` wants, with their keys as the file spells them. No other row stays in memory. */
export async function readVectors(
  path: string,
  services: ReadingServices,
  keep: (key: string, row: number) => boolean = () => true,
): Promise<Embedding> {
  const keys: string[] = [];
  const blocks: Float32Array[] = [];
  let dimensions = 0;
  let rows = 0;
  for await (const batch of readVectorBatches(path, services)) {
    dimensions = batch.dimensions;
    const first = keys.length;
    batch.keys.forEach((key, index) => {
      if (!keep(key, rows++)) return;
      batch.values.copyWithin(
        (keys.length - first) * dimensions,
        index * dimensions,
        (index + 1) * dimensions,
      );
      keys.push(key);
    });
    checkSize(keys.length, dimensions, path);
    blocks.push(batch.values.slice(0, (keys.length - first) * dimensions));
  }
  if (rows === 0) throw new InputError(`${path} holds no vectors.`);

  const values = new Float32Array(keys.length * dimensions);
  let filled = 0;
  for (const block of blocks) {
    values.set(block, filled);
    filled += block.length;
  }
  return withoutRepeats(createEmbedding(keys, values, dimensions), path, services.log);
}

/** Keeps each key's first row, which in word2vec's order is the one learnt from most. */
export function withoutRepeats(embedding: Embedding, path: string, log: Log): Embedding {
  const firstRows = new Map<string, number>();
  const repeated = embedding.keys.filter((key, row) => firstRows.has(key) || !firstRows.set(key, row));
  if (repeated.length === 0) return embedding;
  log.warn(
    message`${basename(path)}: left out ${total(repeated.length, 'vector')} whose key came earlier too.`,
  );
  log.detail(`The keys include ${repeated.slice(0, 3).join(', ')}.`);

  const dimensions = dimensionsOf(embedding);
  const values = new Float32Array(firstRows.size * dimensions);
  [...firstRows.values()].forEach((row, index) => values.set(vectorAt(embedding, row), index * dimensions));
  return createEmbedding([...firstRows.keys()], values, dimensions);
}
