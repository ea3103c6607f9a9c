import { statSync } from 'node:fs';
import { join } from 'node:path';
import { matchPaths } from '@medvec/core';

const extension = /\.(csv|tsv|txt|psv|xlsx|ndjson|jsonl|json|(snappy\.|zstd\.|gz\.)?parquet)(\.gz)?$/i;
const depths = ['*', '*/*', '*/*/*', '*/*/*/*'];

/** The files at or below a path that may be tables. Of `x.csv` and `x.csv.gz` it takes one. */
export function dataFiles(path: string): string[] {
  const files = matchPaths(path).flatMap((match) => {
    if (!statSync(match).isDirectory()) return match;
    return depths.flatMap((depth) => matchPaths(join(match, depth))).filter((file) => extension.test(file));
  });
  const all = new Set(files);
  const isCopy = (file: string) => file.endsWith('.gz') && all.has(file.slice(0, -3));
  return files.filter((file) => !isCopy(file) && statSync(file).size > 0);
}

export function withoutExtension(path: string): string {
  return path.replace(extension, '');
}
