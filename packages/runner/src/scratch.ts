import { lstatSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '@medvec/core';
import { onExit } from 'signal-exit';
import { hasEnded, processMark } from './process-mark.js';

const prefix = 'medvec-scratch-';

export interface Scratch {
  path: string;
  /** Removes what it can of the files, on other threads, since large ones take a while. */
  empty(): Promise<void>;
  remove(): void;
}

/**
 * A folder for patient-level files, which only its owner can open. It is removed even if the process exits
 * or gets a signal first. What a `kill -9` leaves, the next run removes.
 */
export function createScratch(): Scratch {
  removeAbandoned();
  const path = mkdtempSync(join(tmpdir(), `${prefix}${processMark}-`));
  const forget = onExit(() => withdraw(path));
  return {
    path,
    async empty() {
      await Promise.allSettled(readdirSync(path).map((name) => rm(join(path, name), { recursive: true })));
    },
    remove() {
      withdraw(path);
      forget();
    },
  };
}

/** On exit, other threads may still be writing. Once the folder has another name, they can add no file to it. */
function withdraw(path: string): void {
  const withdrawn = `${path}-ended`;
  try {
    renameSync(path, withdrawn);
  } catch (error) {
    // Windows renames no folder that holds an open file.
    if (codeOf(error) !== 'ENOENT') removeFolder(path);
  }
  removeFolder(withdrawn);
}

function removeAbandoned(): void {
  for (const name of readdirSync(tmpdir())) {
    if (!name.startsWith(prefix) || !hasEnded(name.slice(prefix.length))) continue;
    const path = join(tmpdir(), name);
    const owner = lstatSync(path, { throwIfNoEntry: false })?.uid;
    if (owner === (process.getuid?.() ?? owner)) removeFolder(path);
  }
}

function removeFolder(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
