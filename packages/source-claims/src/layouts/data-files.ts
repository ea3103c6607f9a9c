import { statSync } from 'node:fs';
import { join } from 'node:path';
import { matchPaths } from '@medvec/sdk/unstable';

const extension = /\.(csv|tsv|txt|psv|xlsx|ndjson|jsonl|json|(snappy\.|zstd\.|gz\.)?parquet)(\.gz)?$/i;
const unreadableExtension =
  /(\.(csv|tsv|txt|psv|ndjson|jsonl?))?\.(zip|bz2|xz|zst|7z|xls|sas7bdat|xpt|dta)$/i;

export interface Listing {
  /** The files that may be tables. Of `x.csv` and `x.csv.gz` it has one. */
  readable: string[];
  /** Tables that are empty, or in a form that cannot be read, and have no readable copy beside them. */
  unreadable: string[];
}

/** What is at or below a path. */
export function listFiles(path: string): Listing {
  const files = matchPaths(path).flatMap((match) => {
    if (!statSync(match).isDirectory()) return match;
    return matchPaths(join(match, '**', '*')).filter((file) => withoutExtension(file) !== file);
  });
  const usable = new Set(files.filter((file) => !unreadableExtension.test(file) && statSync(file).size > 0));
  const stems = new Set([...usable].map(withoutExtension));
  return {
    readable: [...usable].filter((file) => !(file.endsWith('.gz') && usable.has(file.slice(0, -3)))),
    unreadable: files.filter((file) => !stems.has(withoutExtension(file))),
  };
}

export function withoutExtension(path: string): string {
  return path.replace(extension.test(path) ? extension : unreadableExtension, '');
}
