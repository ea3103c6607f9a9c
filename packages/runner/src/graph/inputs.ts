import { basename } from 'node:path';
import type { Reference } from '@medvec/config';
import { Gate, InputError, remember, type DataReport, type Results, type Warning } from '@medvec/core';
import { matchPaths } from '@medvec/tables';
import { filesAt, hashValue } from '../hashing.js';
import type { FileHashes } from './file-hashes.js';

export type PathReference = Pick<Extract<Reference, { to: 'path' }>, 'pattern' | 'spelling'>;

/** The files that a run reads. One may be named after its patient, so all that is stored names them as the config does. */
export class Inputs {
  /** The files behind each of the config's spellings. */
  private readonly files = new Map<string, Set<string>>();
  private readonly aliases = new Map<string, string>();
  /** What each pattern matched. */
  private readonly matches = new Map<string, string[]>();

  constructor(readonly hashes: FileHashes) {}

  /**
   * The path and hash of each file that a reference stands for: in a folder, all or just those `wanted`. They are
   * noted before it first waits, and any change from then on will show.
   */
  async read(
    { pattern, spelling }: PathReference,
    wanted?: Set<string>,
  ): Promise<[path: string, sha256: string][]> {
    const matched = remember(this.matches, pattern, () => matchPaths(pattern));
    const paths = matched.flatMap((match) =>
      filesAt(match).filter((path) => !wanted || path === match || wanted.has(path) || wanted.has(match)),
    );
    this.aliases.set(pattern, spelling);
    for (const path of paths) {
      remember(this.files, spelling, () => new Set()).add(path);
      if (!this.aliases.has(path)) this.aliases.set(path, spelling);
      if (basename(path) !== basename(spelling)) this.aliases.set(basename(path), spelling);
    }
    this.hashes.note(paths);
    return Promise.all(paths.map(async (path) => [path, await this.hashOf(path)] as [string, string]));
  }

  /** What was made from a file that has since changed would be stored under the wrong fingerprint. */
  async assertUnchanged(): Promise<void> {
    for (const [pattern, matched] of this.matches)
      if (matchPaths(pattern).join() !== matched.join()) throw changed(pattern);
    const path = await this.hashes.changed();
    if (path) throw changed(path);
  }

  has(path: string): boolean {
    return this.hashes.has(path);
  }

  async list(): Promise<Results['inputs']> {
    const listed = [];
    for (const [spelling, paths] of this.files) {
      const hashes = await Promise.all([...paths].map((path) => this.hashOf(path)));
      listed.push({ path: spelling, sha256: combineHashes(hashes) });
    }
    return listed;
  }

  readonly conceal = (text: string): string => Gate.conceal(text, this.aliases);

  private async hashOf(path: string): Promise<string> {
    const hash = await this.hashes.of(path);
    if (hash === undefined) throw changed(path);
    return hash;
  }
}

function changed(path: string): InputError {
  return new InputError(
    `${path} changed during the run, so the results would not be of one input. Run again once it is final.`,
  );
}

export function combineHashes(hashes: string[]): string {
  return hashes.length === 1 ? hashes[0] : hashValue(hashes.toSorted());
}

export function concealWarning(
  { stage, message, parts }: Warning,
  conceal: (text: string) => string,
): Warning {
  const concealed = parts?.map((part) => (typeof part === 'string' ? conceal(part) : part));
  return { stage, message: conceal(message), ...(concealed && { parts: concealed }) };
}

/** A source's totals as they may be stored: with no dates of care, and one row for the files of one pattern. */
export function storedReport(
  { tables, patients, systems, bagSizes, rare }: DataReport,
  conceal: (text: string) => string,
): Results['data'][string] {
  const merged = new Map<string, DataReport['tables'][number]>();
  const readings = new Map<string, number>();
  for (const table of tables) {
    const path = conceal(table.path);
    // One file may be read twice, for different columns.
    readings.set(table.path, (readings.get(table.path) ?? 0) + 1);
    const key = `${readings.get(table.path)} ${path}`;
    const sum = remember(merged, key, (): typeof table => ({ path, rows: 0, leftOut: {} }));
    sum.rows += table.rows;
    for (const [reason, rows] of Object.entries(table.leftOut))
      sum.leftOut[reason] = (sum.leftOut[reason] ?? 0) + rows;
  }
  return { tables: [...merged.values()], patients, systems, bagSizes, rare };
}
