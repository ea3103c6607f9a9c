import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { compareText, type Embedding } from '@medvec/core';

export function hashValue(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value, sortKeys)).digest('hex');
}

export function hashEmbedding({ keys, vectors, counts }: Embedding): string {
  return createHash('sha256')
    .update(JSON.stringify(keys))
    .update(vectors.data)
    .update(counts ?? '')
    .digest('hex');
}

/** The path itself if it is a file, or else every file below it but those of run folders. */
export function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  return readdirSync(path)
    .sort(compareText)
    .filter((name) => !existsSync(join(path, name, '.medvec')))
    .flatMap((name) => filesAt(join(path, name)));
}

/** The order in which options were written changes nothing. */
function sortKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
}
