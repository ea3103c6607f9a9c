import { mostWorkspaceBytes } from './arena.js';
import { openRows, type MentionIndex } from './mention-index.js';
import type { Workspace } from './workspace.js';

/** Some of a row's entries. */
export interface Run {
  row: number;
  columns: Uint32Array;
  counts: Float64Array;
  patients?: Uint32Array;
}

/** For each concept and thread: an open row for counting, and the two of the passes. */
const openBytes = 20 + 12;
const tasks = 64;

/** A lower triangle of counts that grows batch by batch. See assembly/runs.ts and assembly/pair-counts.ts. */
export class PairTriangle {
  private readonly openRows: number[];
  private readonly heads: Uint32Array;
  private readonly room: Uint32Array;
  private readonly tally: Uint32Array;

  /** The 16-byte units to set aside for so many pairs, and the bytes in all, beside `taken` bytes of other things. */
  static plan(size: number, threads: number, mostPairs: number, taken: number) {
    const fixed = taken + (threads * openBytes + 12) * size;
    const wanted = Math.min(size * size, Math.ceil(1.1 * mostPairs));
    const units = Math.max(0, Math.min(wanted, Math.floor((mostWorkspaceBytes - fixed) / 16)));
    return { units, bytes: fixed + 16 * units };
  }

  constructor(
    readonly workspace: Workspace,
    readonly size: number,
    private readonly units: number,
  ) {
    this.openRows = openRows(workspace, size, 20);
    this.heads = workspace.uint32(size);
    this.tally = workspace.uint32(2);
    this.room = workspace.uint32(4 * units);
  }

  get address(): number {
    return this.heads.byteOffset;
  }

  /** All that it holds, kept or not, and Infinity once they have outgrown their room. */
  get pairs(): number {
    return this.tally[0] > this.units ? Infinity : this.tally[1];
  }

  /** With `steps`, a mention's count of 1 is divided among its context, in whole steps of that many to 1. */
  count(batch: MentionIndex, steps = 0): Promise<void> {
    const { room, units, tally } = this;
    const parameters = [steps, ...this.openRows, this.address, room.byteOffset, units, tally.byteOffset];
    return batch.forEachRow('countPairsTask', parameters);
  }

  /** In place of counting: takes, and keeps, all the entries of a row that lie below the diagonal. */
  setRow({ row, columns, counts }: Run): void {
    const { tally, room } = this;
    const { length } = columns;
    if (length === 0) return;
    const at = 4 * tally[0];
    tally[0] += length + 1;
    tally[1] += length;
    if (this.pairs === Infinity) return;
    room.set([0, length, length], at);
    new Float64Array(room.buffer, room.byteOffset + 4 * at + 16, length).set(counts);
    room.set(columns, at + 4 + 2 * length);
    this.heads[row] = room.byteOffset + 4 * at;
  }

  /** Ends the counting, and keeps the pairs that so many patients have. It may be asked again for fewer. */
  keep(minPatients: number, countsPatients: boolean): Promise<void> {
    return this.forEachRun('keepPairsTask', [Math.min(minPatients, 2 ** 32 - 1), Number(countsPatients)]);
  }

  forEachRun(kernel: string, parameters: number[]): Promise<void> {
    const all = [tasks, this.size, this.address, ...parameters];
    return this.workspace.pool.run({ kernel, tasks, work: 4 * this.pairs, parameters: all });
  }

  /** The kept pairs, by row. */
  *runs(): Generator<Required<Run>> {
    const { heads } = this;
    const { buffer } = heads;
    const words = new Uint32Array(buffer);
    for (let row = 0; row < heads.length; row++) {
      for (let run = heads[row]; run > 0; run = words[run / 4]) {
        const [length, kept] = [words[run / 4 + 1], words[run / 4 + 2]];
        yield {
          row,
          counts: new Float64Array(buffer, run + 16, kept),
          columns: new Uint32Array(buffer, run + 16 + 8 * length, kept),
          patients: new Uint32Array(buffer, run + 16 + 12 * length, kept),
        };
      }
    }
  }
}
