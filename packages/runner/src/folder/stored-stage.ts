import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { InputError, isRecord } from '@medvec/core';
import { writeAtomically } from '@medvec/tables';
import { sections } from '../experiment/schema.js';
import { hashFile } from '../hash-file.js';
import { filesAt } from '../hashing.js';

const formatVersion = 1;

/**
 * What `STAGE.json` holds, such as `embeddings/mcemc.json`. It is also medvec's only claim to a file: what
 * no provenance lists is never replaced or removed.
 */
export interface Provenance<Data = unknown> {
  formatVersion: typeof formatVersion;
  stage: string;
  fingerprint: string;
  /** The SHA-256 of each file, by its path from the root. */
  files: Record<string, string>;
  data: Data;
}

/** A stage's provenance and files, below some root. */
export interface StoredStage<Data = unknown> extends Provenance<Data> {
  root: string;
}

/** Describes all the files in `root` as one stage, and makes them private. */
export async function sealStage<Data>(
  root: string,
  stage: string,
  fingerprint: string,
  data: Data,
): Promise<StoredStage<Data>> {
  const files: Record<string, string> = {};
  for (const path of filesAt(root)) files[relative(root, path).replaceAll(sep, '/')] = await hashFile(path);
  const provenance: Provenance<Data> = { formatVersion, stage, fingerprint, files, data };
  await writeFile(withFolder(provenancePath(root, stage)), textOf(provenance));
  for (const path of filesAt(root)) chmodSync(path, 0o600);
  return { ...provenance, root };
}

export function readStage<Data>(root: string, stage: string): StoredStage<Data> | undefined {
  const path = provenancePath(root, stage);
  const provenance = parseOrNothing(path);
  if (!isRecord(provenance) || provenance.stage !== stage || !isRecord(provenance.files)) return undefined;
  if (provenance.formatVersion !== formatVersion) {
    throw new InputError(`${path} was written by a later medvec. Upgrade, or choose another folder.`);
  }
  // A folder may come from someone else, so its lists must not reach outside it.
  const staysInside = Object.keys(provenance.files).every((file) => !file.split(/[/\\]/).includes('..'));
  return staysInside ? { ...(provenance as unknown as Provenance<Data>), root } : undefined;
}

export function listStages(root: string): StoredStage[] {
  return sections
    .filter((section) => existsSync(join(root, section)))
    .flatMap((section) => readdirSync(join(root, section)).map((name) => `${section}/${name}`))
    .filter((path) => path.endsWith('.json'))
    .flatMap((path) => readStage(root, path.slice(0, -'.json'.length)) ?? []);
}

/** The files that are there, and no longer as they were written. */
export async function changedFiles({ root, files }: StoredStage): Promise<string[]> {
  const changed = [];
  for (const [file, hash] of Object.entries(files)) {
    if (existsSync(join(root, file)) && (await hashFile(join(root, file))) !== hash) changed.push(file);
  }
  return changed;
}

/** Records that medvec has written one of a stage's files again. */
export async function reseal({ root, ...provenance }: StoredStage, file: string): Promise<void> {
  const files = { ...provenance.files, [file]: await hashFile(join(root, file)) };
  await writeAtomically(
    provenancePath(root, provenance.stage),
    (draft) => writeFile(draft, textOf({ ...provenance, files })),
    { ownerOnly: true },
  );
}

/** Whether every file is still as it was written. */
export async function isWhole(stored: StoredStage): Promise<boolean> {
  const areAllThere = Object.keys(stored.files).every((file) => existsSync(join(stored.root, file)));
  return areAllThere && (await changedFiles(stored)).length === 0;
}

/** Refuses if storing these files of a stage would replace something that medvec did not write. */
export function assertFree(root: string, stage: string, files: string[]): void {
  const earlier = readStage(root, stage);
  const path = provenancePath(root, stage);
  if (!earlier && existsSync(path)) {
    const theirs = files.filter((file) => existsSync(join(root, file)));
    // Nobody else keeps files in medvec's hidden folder.
    const cause = stage.startsWith('.') ? 'is damaged' : 'is damaged, or medvec did not write it';
    throw new InputError(
      `${path} ${cause}. Move or delete it${theirs.length > 0 ? `, with ${theirs.join(', ')},` : ''} and run again: ` +
        'all else in the folder will be reused. Or choose another folder for the run.',
    );
  }
  const foreign = files.find((file) => existsSync(join(root, file)) && !(earlier && file in earlier.files));
  if (foreign) {
    throw new InputError(
      `${join(root, foreign)} is in the way, and medvec did not write it. Move it, or choose another folder for the run.`,
    );
  }
}

/** Synchronous, so that Ctrl-C cannot stop it halfway. The provenance goes first, to claim the files. */
export function moveStage<Data>(stored: StoredStage<Data>, root: string): StoredStage<Data> {
  const { stage } = stored;
  const files = Object.keys(stored.files).filter((file) => existsSync(join(stored.root, file)));
  assertFree(root, stage, files);
  removeStage(readStage(root, stage));
  const copy = withFolder(join(root, dirname(stage), '.provenance'));
  copyFileSync(provenancePath(stored.root, stage), copy);
  renameSync(copy, provenancePath(root, stage));
  for (const file of files) renameSync(join(stored.root, file), withFolder(join(root, file)));
  removeStage(stored);
  return { ...stored, root };
}

export function removeStage(stored: StoredStage | undefined): void {
  if (!stored) return;
  for (const file of [...Object.keys(stored.files).reverse(), `${stored.stage}.json`]) {
    rmSync(join(stored.root, file), { force: true });
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder))
      removeIfEmpty(join(stored.root, folder));
  }
}

export function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}

function textOf(provenance: Provenance): string {
  return `${JSON.stringify(provenance, null, 2)}\n`;
}

function provenancePath(root: string, stage: string): string {
  return join(root, `${stage}.json`);
}

export function withFolder(path: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return path;
}

export function parseOrNothing(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}
