import { openRows, type MentionIndex } from './mention-index.js';
import type { Workspace } from './workspace.js';

/** The patients who have each of some pairs in one bag. See assembly/pair-patients.ts. */
export class PairPatients {
  readonly totals: Uint32Array;
  private readonly parameters: number[];

  static bytes(size: number, threads: number, pairs: number): number {
    return (8 * threads + 4) * (size + 1) + 8 * pairs;
  }

  /** Each pair lies in the row of its higher id. */
  constructor(workspace: Workspace, rowStarts: Uint32Array, columns: Uint32Array) {
    this.totals = workspace.uint32(columns.length);
    const arrays = [workspace.uint32(rowStarts), workspace.uint32(columns), this.totals];
    this.parameters = [
      ...openRows(workspace, rowStarts.length - 1, 8),
      ...arrays.map(({ byteOffset }) => byteOffset),
    ];
  }

  add(batch: MentionIndex): Promise<void> {
    return batch.forEachRow('pairPatientsTask', this.parameters);
  }
}
