import { existsSync, statSync } from 'node:fs';
import { hashAside, hashEach, hashFile } from '../hash-file.js';
import { hashValue } from '../hashing.js';

/** Files of so many bytes in all are hashed while the run goes on, and their hashes are kept for the next. */
const manyBytes = 1 << 25;
/** Some file systems tell the time so coarsely that a change within this many milliseconds might not show. */
const clockStep = 2000;

interface Noted {
  /** A hash of the path, and of what the file system said of it just before it was first read. */
  state: string;
  /** Undefined if the file changed while it was being hashed. */
  hash: Promise<string | undefined>;
}

/** The SHA-256 of each file as it was when it was first asked for. */
export class FileHashes {
  /** For the next run: the hashes of large inputs, by their states. */
  readonly lasting: Record<string, string> = {};
  private readonly noted = new Map<string, Noted>();
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;

  /** @param earlier The last run's `lasting`. */
  constructor(
    signal: AbortSignal,
    private readonly earlier: () => Record<string, string> | undefined,
  ) {
    this.signal = AbortSignal.any([signal, this.closing.signal]);
  }

  /** Notes the files' states at once, so that they may be read before their hashes are known. */
  note(paths: string[]): void {
    const files = [...new Set(paths)].filter((path) => !this.noted.has(path)).map(look);
    const areLarge = sizeOf(files) >= manyBytes;
    const known = (areLarge && this.earlier()) || {};
    const unknown = files.filter(({ state }) => !known[state]);
    const hashing = (sizeOf(unknown) >= manyBytes ? hashAside : hashEach)(
      unknown.map(({ path }) => path),
      this.signal,
    );
    const found = hashing.then(
      (hashes) =>
        new Map(
          unknown.map(({ path, state }, at) => [path, look(path).state === state ? hashes[at] : undefined]),
        ),
    );
    found.catch(() => {});
    for (const { path, state, isSettled } of files) {
      const hash = found.then((hashes) => {
        const own = known[state] ?? hashes.get(path);
        if (own && areLarge && isSettled) this.lasting[state] = own;
        return own;
      });
      hash.catch(() => {});
      this.noted.set(path, { state, hash });
    }
  }

  has(path: string): boolean {
    return this.noted.has(path);
  }

  /** Undefined if the file changed while it was being hashed. */
  of(path: string): Promise<string | undefined> {
    return this.noted.get(path)!.hash;
  }

  /** A file whose contents are no longer those that were hashed, if there is one. */
  async changed(): Promise<string | undefined> {
    for (const [path, { state, hash }] of this.noted) {
      if (look(path).state === state) continue;
      if (!existsSync(path) || (await hashFile(path, this.signal)) !== (await hash)) return path;
    }
    return undefined;
  }

  close(): void {
    this.closing.abort();
  }
}

function look(path: string) {
  const {
    ino,
    size = 0n,
    mtimeNs,
    ctimeNs,
    ctimeMs,
  } = statSync(path, { bigint: true, throwIfNoEntry: false }) ?? {};
  const state = hashValue([path, ino, size, mtimeNs, ctimeNs].join());
  return { path, state, size: Number(size), isSettled: Number(ctimeMs) < Date.now() - clockStep };
}

function sizeOf(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
