import { basename } from 'node:path';
import { Gate, matchPaths, remember, type DataReport, type Reference, type Results } from '@medvec/core';
import { filesAt, hashFile, hashValue } from './hashing.js';

export type PathReference = Pick<Extract<Reference, { to: 'path' }>, 'pattern' | 'spelling'>;

/** The files that a run reads. One may be named after its patient, so all that is stored names them as the config does. */
export class Inputs {
  private readonly hashes = new Map<string, string>();
  /** The files behind each of the config's spellings. */
  private readonly files = new Map<string, Set<string>>();
  private readonly aliases = new Map<string, string>();

  constructor(private readonly signal: AbortSignal) {}

  /** The path and hash of each file that a reference stands for. */
  async read({ pattern, spelling }: PathReference): Promise<[path: string, sha256: string][]> {
    const paths = matchPaths(pattern).flatMap(filesAt);
    this.aliases.set(pattern, spelling);
    for (const path of paths) {
      remember(this.files, spelling, () => new Set()).add(path);
      if (!this.aliases.has(path)) this.aliases.set(path, spelling);
      if (basename(path) !== basename(spelling)) this.aliases.set(basename(path), spelling);
      if (!this.hashes.has(path)) this.hashes.set(path, await hashFile(path, this.signal));
    }
    return paths.map((path) => [path, this.hashes.get(path)!]);
  }

  has(path: string): boolean {
    return this.hashes.has(path);
  }

  list(): Results['inputs'] {
    return [...this.files].map(([spelling, paths]) => ({
      path: spelling,
      sha256: combineHashes([...paths].map((path) => this.hashes.get(path)!)),
    }));
  }

  readonly conceal = (text: string): string => Gate.conceal(text, this.aliases);
}

export function combineHashes(hashes: string[]): string {
  return hashes.length === 1 ? hashes[0] : hashValue(hashes.toSorted());
}

/** A source's totals as they may be stored: with no dates of care, and one row for the files of one pattern. */
export function storedReport(
  { tables, systems, bagSizes, rare }: DataReport,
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
  return { tables: [...merged.values()], systems, bagSizes, rare };
}
