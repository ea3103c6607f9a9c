import { mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, isInputError, messageOf } from '@medvec/core';
import { matchPaths, type Tables } from '@medvec/tables';
import type { OutputKind } from './output-kinds.js';

export interface ReplaceOptions {
  /** Replaces a file that is not an earlier output of the same kind. An input is never replaced. */
  force?: boolean;
}

interface Outputs extends ReplaceOptions {
  kind: OutputKind;
  /** Files, globs and folders. */
  inputs: readonly string[];
}

/** Makes the folders for these files, and refuses to replace any but an earlier output of their kind. */
export async function prepareOutputs(
  paths: readonly string[],
  { kind, inputs, force }: Outputs,
  tables: Tables,
): Promise<void> {
  for (const path of paths) {
    try {
      mkdirSync(dirname(path), { recursive: true });
    } catch (cause) {
      throw new InputError(`${path} cannot be written: ${messageOf(cause)}`, { cause });
    }
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) continue;
    if (existing.isDirectory()) throw new InputError(`${path} is a folder. Name a file.`);
    if (!existing.isFile()) throw new InputError(`${path} is a device or a pipe. Name a file.`);

    const named = inputs.flatMap(matchPaths);
    if (isAmong(named, path)) throw inputInTheWay(path);
    if (existing.size === 0 || (await kind.recognises(path, tables).catch(unlessUnreadable))) continue;
    const folders = named.filter((input) => statSync(input).isDirectory());
    const inFolders = folders.flatMap((folder) => matchPaths(join(folder, '**')));
    if (isAmong(inFolders, path)) throw inputInTheWay(path);
    if (!force) {
      throw new InputError(
        `${path} exists already, and is not ${kind.name}. Choose another name, or replace it with --force.`,
      );
    }
  }
}

function inputInTheWay(path: string): InputError {
  return new InputError(`${path} is one of the inputs, and would be replaced. Choose another name.`);
}

function unlessUnreadable(error: unknown): false {
  if (isInputError(error)) return false;
  throw error;
}

/** Under any of its names: through a link, or in another letter case. */
function isAmong(files: readonly string[], path: string): boolean {
  const { dev, ino } = statSync(path, { bigint: true });
  return files.some((file) => {
    const other = statSync(file, { bigint: true, throwIfNoEntry: false });
    return other?.dev === dev && other.ino === ino;
  });
}
