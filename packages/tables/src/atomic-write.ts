import { createWriteStream, rmSync } from 'node:fs';
import { chmod, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { onExit } from 'signal-exit';

export interface WriteOptions {
  /** For a file of patient data: nobody else can read it, from its first byte. */
  ownerOnly?: boolean;
}

/**
 * Has `write` make a file, or a folder that is new, and moves it to `path` only once it is whole. Until then it
 * lies, with any temporary files beside it, in a hidden folder that only its owner can open.
 */
export async function writeAtomically(
  path: string,
  write: (draft: string) => Promise<void>,
  { ownerOnly }: WriteOptions = {},
): Promise<void> {
  const folder = await mkdtemp(join(dirname(path), '.unfinished-'));
  const forget = onExit(() => rmSync(folder, { recursive: true, force: true }));
  const draft = join(folder, basename(path));
  try {
    if (ownerOnly) await writeFile(draft, '', { mode: 0o600 });
    await write(draft);
    // The writer may have made the file anew.
    if (ownerOnly) await chmod(draft, 0o600);
    await rename(draft, path);
  } finally {
    await rm(folder, { recursive: true, force: true }).finally(forget);
  }
}

/** Writes a file from its pieces, atomically, and as gzip if its name ends in .gz. */
export function writePieces(
  path: string,
  pieces: Iterable<string | Buffer> | AsyncIterable<string | Buffer>,
  options?: WriteOptions,
): Promise<void> {
  const write = (draft: string) =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(draft))
      : pipeline(pieces, createWriteStream(draft));
  return writeAtomically(path, write, options);
}
