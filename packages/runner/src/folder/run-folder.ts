import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError, messageOf, type Checkpoint, type Log } from '@medvec/core';
import type { MapGeometry } from '@medvec/report';
import { writeAtomically } from '@medvec/tables';
import { sections } from '../experiment/schema.js';
import { takeLock } from './lock.js';
import {
  assertFree,
  changedFiles,
  isWhole,
  listStages,
  moveStage,
  readStage,
  removeIfEmpty,
  removeStage,
  sealStage,
  withFolder,
  type StoredStage,
} from './stored-stage.js';

/** The files of the run as a whole. results.json sorts last, so it is placed last and removed first. */
export const runFiles = {
  config: 'experiment.resolved.yaml',
  report: 'report.html',
  results: 'results.json',
};

const own = '.medvec';
const ownNames = [own, 'unfinished', 'earlier', 'edited', ...sections, ...Object.values(runFiles)];
export const runStage = `${own}/run`;

/** What the provenance of a whole run holds. */
export interface RunData {
  /** By a hash of the embedding that each was drawn from. */
  maps?: Record<string, MapGeometry>;
  /** Of large inputs, by their states, so that a run with nothing to do need not read them. */
  hashes?: Record<string, string>;
}

export type WriteFiles = (root: string) => Promise<void>;

const roots = ['unfinished', '.', 'earlier'];

/** Whether a run folder holds any version of a stage. */
export function hasStage(folder: string, stage: string): boolean {
  return roots.some((root) => existsSync(resolve(folder, root, `${stage}.json`)));
}

/** A stage in a run folder whose files are untouched, with this fingerprint or any. */
export async function findStage<Data>(
  folder: string,
  stage: string,
  fingerprint?: string,
): Promise<StoredStage<Data> | undefined> {
  for (const root of roots) {
    const stored = readStage<Data>(resolve(folder, root), stage);
    if (stored && stored.fingerprint === (fingerprint ?? stored.fingerprint) && (await isWhole(stored)))
      return stored;
  }
  return undefined;
}

/**
 * A run folder, which is also the cache. Stages land in it as they finish; but where it holds a finished
 * run, they wait in `unfinished/` until this one is whole. Those that the config no longer has go to `earlier/`.
 * A file that someone has changed is never written over: it goes to `edited/`.
 */
export class RunFolder {
  readonly path: string;
  /** Where this run's stages lie until it is published. */
  readonly staging: string;
  private readonly stages = new Map<string, StoredStage>();
  private readonly isNew: boolean;
  private readonly unlock: () => void;

  constructor(
    path: string,
    private readonly log: Log,
  ) {
    this.path = resolve(path);
    this.isNew = !existsSync(this.path);
    this.staging = existsSync(this.at(runFiles.results)) ? this.at('unfinished') : this.path;
    assertFree(this.path, runStage, Object.values(runFiles));
    try {
      mkdirSync(this.path, { recursive: true });
      // A folder that serves the user for other things keeps its mode. What goes in it is private all the same.
      if (readdirSync(this.path).every((name) => ownNames.includes(name))) chmodSync(this.path, 0o700);
      mkdirSync(this.at(own), { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new InputError(`Cannot write the run folder ${path}: ${messageOf(error)}`, { cause: error });
    }
    this.unlock = takeLock(this.at(own, 'lock'));
  }

  /** Refuses now what would otherwise be refused after the work is done. */
  reserve(stage: string, files: string[]): void {
    assertFree(this.path, stage, files);
  }

  /** Makes a stage of an earlier run a part of this one. */
  adopt(stored: StoredStage): void {
    this.stages.set(stored.stage, stored);
  }

  async store(stage: string, fingerprint: string, data: unknown, write?: WriteFiles): Promise<void> {
    const root = this.newDraft();
    await write?.(root);
    const draft = await sealStage(root, stage, fingerprint, data);
    await this.keepEdits([readStage(this.staging, stage)]);
    this.stages.set(stage, moveStage(draft, this.staging));
    rmSync(this.at(own, 'checkpoints', fingerprint), { force: true });
  }

  checkpoint(fingerprint: Promise<string>): Checkpoint {
    const path = async () => this.at(own, 'checkpoints', await fingerprint);
    return {
      enabled: true,
      read: async () => (existsSync(await path()) ? readFile(await path()) : undefined),
      write: async (parts) => {
        mkdirSync(this.at(own, 'checkpoints'), { recursive: true, mode: 0o700 });
        return writeAtomically(await path(), (draft) => writeFile(draft, parts));
      },
    };
  }

  /** Makes this run the folder's result. `write` gives the data of its provenance. This gives the stages that it moved to `earlier/`. */
  async publish(
    write: (root: string) => Promise<unknown>,
    isInput: (path: string) => boolean,
  ): Promise<string[]> {
    const draft = this.newDraft();
    const run = await sealStage(draft, runStage, '', await write(draft));
    const arriving = [...this.stages.values(), run].filter(({ root }) => root !== this.path);
    for (const { stage, files } of arriving) assertFree(this.path, stage, Object.keys(files));
    const leaving = [this.path, this.at('unfinished')]
      .flatMap(listStages)
      .filter(
        ({ stage, root }) =>
          !this.stages.has(stage) || (root !== this.path && this.stages.get(stage)!.root !== root),
      )
      .filter(({ root, files }) => !Object.keys(files).some((file) => isInput(join(root, file))));

    const worthKeeping = leaving.filter(
      ({ stage, files }) => !this.stages.has(stage) && Object.keys(files).length > 0,
    );
    await this.keepEdits([
      ...arriving.map(({ stage }) => readStage(this.path, stage)),
      ...leaving.map((stored) =>
        worthKeeping.includes(stored) ? readStage(this.at('earlier'), stored.stage) : stored,
      ),
    ]);
    removeStage(readStage(this.path, runStage));
    for (const stored of leaving) {
      if (worthKeeping.includes(stored)) moveStage(stored, this.at('earlier'));
      else removeStage(stored);
    }
    for (const stored of arriving) moveStage(stored, this.path);
    rmSync(this.at(own, 'checkpoints'), { recursive: true, force: true });
    return worthKeeping.map(({ stage }) => stage);
  }

  /** Whether this run has trained or fitted anything that is now on disk. */
  hasKeptFiles(): boolean {
    return [...this.stages.values()].some(
      ({ root, files }) => root === this.staging && Object.keys(files).length > 0,
    );
  }

  close(): void {
    rmSync(this.at(own, 'drafts'), { recursive: true, force: true });
    this.unlock();
    for (const folder of ['unfinished', 'earlier', own]) removeIfEmpty(this.at(folder));
    if (this.isNew) removeIfEmpty(this.path);
  }

  /** Moves the changed files of stages that are about to be removed. */
  private async keepEdits(stages: (StoredStage | undefined)[]): Promise<void> {
    for (const stored of stages.filter((stored) => stored !== undefined)) {
      for (const file of await changedFiles(stored)) {
        let round = 1;
        while (existsSync(this.at('edited', String(round), file))) round++;
        const kept = join('edited', String(round), file);
        renameSync(join(stored.root, file), withFolder(this.at(kept)));
        this.log.info(`${file} was changed since medvec wrote it, so it is kept as ${kept}.`);
      }
    }
  }

  private newDraft(): string {
    mkdirSync(this.at(own, 'drafts'), { recursive: true, mode: 0o700 });
    return mkdtempSync(this.at(own, 'drafts', 'stage-'));
  }

  private at(...parts: string[]): string {
    return join(this.path, ...parts);
  }
}
