import { mkdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { InputError, messageOf } from '@medvec/core';
import { hashFile, type StageGraph } from '@medvec/runner';
import { matchPaths, writeAtomically, type SideFiles } from '@medvec/tables';
import { recordedHash, recordHash } from './output-record.js';

export interface ReplaceOptions {
  /** Replaces a file that was changed since medvec wrote it, or that it did not write. An input is never replaced. */
  force?: boolean;
}

interface Output extends ReplaceOptions, SideFiles {
  /** The command that may replace the file again while it is unchanged. */
  command: string | undefined;
  /** Files, globs and folders. */
  inputs: readonly string[];
}

/**
 * Writes a file that the user has named. `write` does the work, and makes `draft`, which has the same name in a
 * private folder. It is not called if the file may not be replaced, and if it fails the file stays as it was.
 */
export async function writeOutput<Value>(
  path: string,
  output: Output,
  write: (draft: string) => Promise<Value>,
): Promise<Value> {
  const { command, force, sideFiles = [] } = output;
  const paths = [path, ...sideFiles];
  let drafts: string | undefined;
  const hashes = new Map<string, string>();
  const makeDraft = async (draft: string) => {
    drafts = dirname(draft);
    const value = await write(draft);
    for (const file of command ? paths : []) hashes.set(file, await hashFile(join(drafts, basename(file))));
    // The work may have taken hours, in which someone saved the file.
    for (const [at, file] of paths.entries()) {
      if (!force && stateOf(file) !== states[at]) await assertReplaceable(file, output);
    }
    return value;
  };

  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (cause) {
    throw unwritable(path, cause);
  }
  const states = paths.map(stateOf);
  for (const file of paths) await assertReplaceable(file, output);
  try {
    const value = await writeAtomically(path, makeDraft, { sideFiles });
    for (const [file, hash] of hashes) recordHash(command!, file, hash);
    return value;
  } catch (error) {
    if (drafts === undefined) throw unwritable(path, error);
    // A writer knows the file only by its draft's path.
    const folder = path.slice(0, -basename(path).length);
    if (error instanceof Error && error.message.includes(drafts))
      error.message = error.message.replaceAll(drafts + sep, () => folder);
    throw error;
  }
}

/** The experiment's own file and all that it names, as `inputs`. */
export function experimentFiles({ experiment }: StageGraph, config: unknown): string[] {
  return [
    ...experiment.references.flatMap((reference) => (reference.to === 'path' ? reference.pattern : [])),
    ...(typeof config === 'string' ? [resolve(config)] : []),
  ];
}

async function assertReplaceable(path: string, { command, inputs, force }: Output): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing) return;
  if (existing.isDirectory()) throw new InputError(`${path} is a folder. Name a file.`);
  if (!existing.isFile()) throw new InputError(`${path} is a device or a pipe. Name a file.`);

  const named = inputs.flatMap(matchPaths);
  if (isAmong(named, path)) throw inputInTheWay(path);
  if (existing.size === 0) return;
  const written = command && recordedHash(command, path);
  if (!written) {
    const folders = named.filter((input) => statSync(input).isDirectory());
    const inFolders = folders.flatMap((folder) => matchPaths(join(folder, '**')));
    if (isAmong(inFolders, path)) throw inputInTheWay(path);
  }
  if (force || (written && written === (await hashFile(path).catch(() => undefined)))) return;
  const why = written
    ? ', and was changed since medvec wrote it'
    : command && `, and there is no record that "medvec ${command}" wrote it`;
  throw new InputError(
    `${path} exists already${why ?? ''}. Choose another name, or replace it with --force.`,
  );
}

function stateOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.ctimeNs].join();
}

function unwritable(path: string, cause: unknown): InputError {
  return new InputError(`${path} cannot be written: ${messageOf(cause)}`, { cause });
}

function inputInTheWay(path: string): InputError {
  return new InputError(`${path} is one of the inputs, and would be replaced. Choose another name.`);
}

/** Under any of its names: through a link, or in another letter case. */
function isAmong(files: readonly string[], path: string): boolean {
  const { dev, ino } = statSync(path, { bigint: true });
  return files.some((file) => {
    const other = statSync(file, { bigint: true, throwIfNoEntry: false });
    return other?.dev === dev && other.ino === ino;
  });
}
