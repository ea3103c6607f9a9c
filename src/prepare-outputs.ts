import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, matchPaths, messageOf } from '@medvec/core';

/** Makes the folders for these files, and refuses to replace a folder, or an input under any of its names. */
export function prepareOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  const taken = new Set(inputs.flatMap(matchPaths).map(identityOf));
  for (const path of outputs) {
    try {
      mkdirSync(dirname(path), { recursive: true });
    } catch (cause) {
      throw new InputError(`${path} cannot be written: ${messageOf(cause)}`, { cause });
    }
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new InputError(`${path} is a folder. Name a file.`);
    if (existing && taken.has(identityOf(path))) {
      throw new InputError(`${path} is one of the inputs, and would be replaced. Choose another name.`);
    }
  }
}

function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
