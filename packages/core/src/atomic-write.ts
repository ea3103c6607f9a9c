import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

/**
 * Has `write` make a file, or a folder that is new, under a hidden name, and moves it to `path` only once
 * it is whole.
 */
export async function writeAtomically(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(dirname(path), `.unfinished-${randomUUID().slice(0, 8)}-${basename(path)}`);
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Writes a file from its pieces, atomically, and as gzip if its name ends in .gz. */
export function writePieces(
  path: string,
  pieces: Iterable<string | Buffer> | AsyncIterable<string | Buffer>,
): Promise<void> {
  return writeAtomically(path, (draft) =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(draft))
      : pipeline(pieces, createWriteStream(draft)),
  );
}
