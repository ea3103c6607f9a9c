import { createWriteStream, lstatSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { onExit } from 'signal-exit';

export interface WriteOptions {
  /** For a file of patient data: nobody else can read it, from its first byte. */
  ownerOnly?: boolean;
}

export interface SideFiles {
  /** Paths in the same folder, whose drafts are written beside the main one. All are replaced, or none. */
  sideFiles?: readonly string[];
}

/**
 * Has `write` make a file, or a folder that is new, and moves it to `path` only once it is whole. Until then it
 * lies, with any temporary files beside it, in a hidden folder that only its owner can open.
 */
export async function writeAtomically<Value>(
  path: string,
  write: (draft: string) => Promise<Value>,
  { ownerOnly, sideFiles = [] }: WriteOptions & SideFiles = {},
): Promise<Value> {
  const folder = await mkdtemp(join(dirname(path), '.unfinished-'));
  const forget = onExit(() => rmSync(folder, { recursive: true, force: true }));
  const draft = join(folder, basename(path));
  try {
    if (ownerOnly) await writeFile(draft, '', { mode: 0o600 });
    const value = await write(draft);
    // The writer may have made the file anew.
    if (ownerOnly) await chmod(draft, 0o600);
    if (sideFiles.length === 0) renameSync(draft, path);
    else moveTogether(folder, [path, ...sideFiles]);
    return value;
  } finally {
    await rm(folder, { recursive: true, force: true }).finally(forget);
  }
}

/** Synchronous, so that Ctrl-C cannot stop it halfway. The old files all leave first, so that not even a crash mixes them with the new. */
function moveTogether(drafts: string, paths: string[]): void {
  const replaced = mkdtempSync(join(drafts, 'replaced-'));
  const old = paths.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false);
  const moves = [
    ...old.map((path) => [path, join(replaced, basename(path))]),
    ...paths.map((path) => [join(drafts, basename(path)), path]),
  ];
  let done = 0;
  try {
    for (; done < moves.length; done++) renameSync(moves[done][0], moves[done][1]);
  } catch (error) {
    for (const [from, to] of moves.slice(0, done).reverse()) renameSync(to, from);
    throw error;
  }
}

/** The next pieces are made while these are written. */
const buffering = { highWaterMark: 1 << 22 };

/** Writes a file from its pieces, atomically, and as gzip if its name ends in .gz. */
export function writePieces(
  path: string,
  pieces: Iterable<string | Buffer> | AsyncIterable<string | Buffer>,
  options?: WriteOptions,
): Promise<void> {
  const write = (draft: string) =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(draft, buffering))
      : pipeline(pieces, createWriteStream(draft, buffering));
  return writeAtomically(path, write, options);
}
