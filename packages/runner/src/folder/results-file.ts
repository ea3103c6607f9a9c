import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, isRecord, type Results } from '@medvec/core';
import { runFiles } from './run-folder.js';
import { parseOrNothing } from './stored-stage.js';

export const resultsVersion = 1;

export function readResults(folder: string): Results {
  const path = join(folder, runFiles.results);
  if (!existsSync(path)) {
    throw new InputError(
      `${folder} holds no finished run: there is no ${runFiles.results}. "medvec run" writes one.`,
    );
  }
  const results = parseOrNothing(path);
  if (isRecord(results) && Number(results.formatVersion) > resultsVersion) {
    throw new InputError(`${path} was written by a later medvec. Upgrade to read it.`);
  }
  if (!isRecord(results) || results.formatVersion !== resultsVersion || !Array.isArray(results.scores)) {
    throw new InputError(`${path} is damaged, or medvec did not write it.`);
  }
  return results as unknown as Results;
}
