import { mostWorkspaceBytes } from './arena.js';
import type { MentionIndex } from './mention-index.js';
import type { Workspace } from './workspace.js';

/** Some of a row's entries. */
export interface Run {
  row: number;
  columns: Uint32Array;
  counts: Float64Array;
}

/** A dense row and a list of its columns, in whole cache lines. */
const openRowBytes = (size: number) => 64 * Math.ceil((20 * size + 4) / 64);

function openRows(workspace: Workspace, size: number): [address: number, bytesEach: number] {
  const bytes = openRowBytes(size);
  return [workspace.addressOf(workspace.uint32((workspace.pool.threads * bytes) / 4)), bytes];
}

/** A lower triangle of counts that grows batch by batch. See assembly/pair-counts.ts. */
export class PairCounts {
  private readonly openRows: number[];
  private readonly heads: Uint32Array;
  private readonly runs: Uint32Array;
  private readonly tally: Uint32Array;

  /** The 16-byte units to set aside for so many pairs, and the bytes in all, beside `taken` bytes of other things. */
  static plan(size: number, threads: number, mostPairs: number, taken: number) {
    const fixed = taken + threads * openRowBytes(size) + 4 * size;
    const wanted = Math.min(size * size, Math.ceil(1.1 * mostPairs));
    const room = Math.max(0, Math.min(wanted, Math.floor((mostWorkspaceBytes - fixed) / 16)));
    return { room, bytes: fixed + 16 * room };
  }

  constructor(
    private readonly workspace: Workspace,
    size: number,
    private readonly room: number,
  ) {
    this.openRows = openRows(workspace, size);
    this.heads = workspace.uint32(size);
    this.tally = workspace.uint32(2);
    this.runs = workspace.uint32(4 * room);
  }

  /** Infinity once they have outgrown their room. */
  get pairs(): number {
    return this.tally[0] > this.room ? Infinity : this.tally[1];
  }

  /** With `steps`, a mention's count of 1 is divided among its context, in whole steps of that many to 1. */
  add(batch: MentionIndex, steps = 0): Promise<void> {
    const [heads, runs, tally] = [this.heads, this.runs, this.tally].map((array) =>
      this.workspace.addressOf(array),
    );
    return batch.forEachRow('countPairsTask', [steps, ...this.openRows, heads, runs, this.room, tally]);
  }

  /** Ends the counting. Gives a function that lists, by row, the pairs that so many patients have. */
  async finish(minPatients: number, countsPatients: boolean): Promise<() => Iterable<Run>> {
    const { workspace, heads } = this;
    const tasks = 64;
    const floor = Math.min(minPatients, 2 ** 32 - 1);
    await workspace.pool.run({
      kernel: 'keepPairsTask',
      tasks,
      work: 4 * this.pairs,
      parameters: [tasks, heads.length, workspace.addressOf(heads), floor, Number(countsPatients)],
    });
    const { buffer } = heads;
    const words = new Uint32Array(buffer);
    return function* () {
      for (let row = 0; row < heads.length; row++) {
        for (let run = heads[row]; run > 0; run = words[run / 4]) {
          const [length, kept] = [words[run / 4 + 1], words[run / 4 + 2]];
          const counts = new Float64Array(buffer, run + 16, kept);
          yield { row, counts, columns: new Uint32Array(buffer, run + 16 + 8 * length, kept) };
        }
      }
    };
  }
}

/** Each pair's shares of the mentions, for some rows of a graph. See assembly/pair-shares.ts. */
export class PairShares {
  readonly shares: Float64Array;
  private readonly parameters: number[];

  static bytes(size: number, threads: number, entries: number): number {
    return threads * openRowBytes(size) + 12 * (size + 1) + 20 * entries;
  }

  /** `rowStarts` is a stretch of the graph's, and the other two arrays are whole. */
  constructor(
    workspace: Workspace,
    { rowStarts, columns, counts }: { rowStarts: Uint32Array; columns: Uint32Array; counts: Float64Array },
    priors: Float64Array,
  ) {
    const [first, end] = [rowStarts[0], rowStarts.at(-1)!];
    this.shares = workspace.float64(end - first);
    const arrays = [
      workspace.uint32(rowStarts.map((start) => start - first)),
      workspace.uint32(columns.subarray(first, end)),
      workspace.float64(counts.subarray(first, end)),
      workspace.float64(priors),
      this.shares,
    ];
    this.parameters = [
      ...openRows(workspace, priors.length),
      ...arrays.map((array) => workspace.addressOf(array)),
    ];
  }

  add(batch: MentionIndex): Promise<void> {
    return batch.forEachRow('sharePairsTask', this.parameters);
  }
}

/** The patients who have each of some pairs in one bag. See assembly/pair-patients.ts. */
export class PairPatients {
  readonly totals: Uint32Array;
  private readonly parameters: number[];

  static bytes(size: number, threads: number, pairs: number): number {
    return threads * openRowBytes(size) + 4 * (size + 1) + 8 * pairs;
  }

  constructor(workspace: Workspace, rowStarts: Uint32Array, columns: Uint32Array) {
    this.totals = workspace.uint32(columns.length);
    const arrays = [workspace.uint32(rowStarts), workspace.uint32(columns), this.totals];
    this.parameters = [
      ...openRows(workspace, rowStarts.length - 1),
      ...arrays.map((array) => workspace.addressOf(array)),
    ];
  }

  add(batch: MentionIndex): Promise<void> {
    return batch.forEachRow('pairPatientsTask', this.parameters);
  }
}
