import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { codeOf, InputError } from '@medvec/core';
import { onExit } from 'signal-exit';
import { hasEnded, processMark } from '../process-mark.js';

/** Takes a lock file, from a dead process if need be, and gives the function that releases it. */
export function takeLock(path: string): () => void {
  const remove = () => rmSync(path, { force: true });
  try {
    writeFileSync(path, processMark, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    if (!hasEnded(readFileSync(path, 'utf8'))) {
      throw new InputError(
        `Another run is using this folder. Wait for it or, if there is none, delete ${path}.`,
      );
    }
    remove();
    return takeLock(path);
  }
  const forget = onExit(remove);
  return () => {
    remove();
    forget();
  };
}
