import { randomUUID } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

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
