import type { Workspace } from './workspace.js';

/** Bag `i` is `concepts[offsets[i]]` up to `concepts[offsets[i + 1]]`. The offsets need not start at 0. */
export interface Bags {
  offsets: Uint32Array;
  concepts: Uint32Array;
  patients: Uint32Array;
}

export interface IndexShape {
  /** The number of concepts. */
  size: number;
  /** In sequences, how far a mention's context reaches. Left out, it is the whole bag. */
  window?: number;
}

/** The most words, as `wordsIn` counts them, in a batch. Room that a batch does not use costs nothing. */
export const mostBatchWords = 40_000_000;
const mentionsPerPiece = 1 << 19;
const rowTasks = 256;

export function wordsIn({ offsets, patients }: Bags): number {
  return offsets[patients.length] - offsets[0] + 2 * patients.length;
}

/** A batch of bags with each concept's mentions found. See assembly/mentions.ts. */
export class MentionIndex {
  private readonly header: Uint32Array;
  private readonly offsets: Uint32Array;
  private readonly patients: Uint32Array;
  private readonly concepts: Uint32Array;
  private readonly addresses: number[];
  private mentions = 0;

  static bytes({ size, window }: IndexShape): number {
    return 4 * ((window ? 5.25 : 4.25) * mostBatchWords + size);
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: IndexShape,
  ) {
    const words = (length: number) => workspace.uint32(length);
    this.header = words(12);
    this.offsets = words(mostBatchWords / 2 + 1);
    this.patients = words(mostBatchWords / 2);
    this.concepts = words(mostBatchWords);
    const starts = words(mostBatchWords / 4 + shape.size + 3);
    const [packed, mentions] = [words(mostBatchWords), words(mostBatchWords)];
    const arrays = [this.offsets, this.patients, this.concepts, packed, starts, mentions];
    this.addresses = arrays.map((array) => workspace.addressOf(array));
    this.addresses.push(shape.window ? workspace.addressOf(words(mostBatchWords)) : 0);
  }

  /** Takes a new batch, for the rows from `firstRow` up to `endRow`. The parts are copied before it first waits. */
  fill(parts: Bags[], firstRow = 0, endRow = this.shape.size): Promise<void> {
    let [bags, mentions] = [0, 0];
    for (const { offsets, concepts, patients } of parts) {
      this.concepts.set(concepts.subarray(offsets[0], offsets[patients.length]), mentions);
      this.patients.set(patients, bags);
      shift(this.offsets.subarray(bags), offsets, mentions - offsets[0]);
      mentions = this.offsets[(bags += patients.length)];
    }
    this.mentions = mentions;
    const rows = endRow - firstRow;
    const pieces = Math.max(1, Math.floor(mentions / Math.max(mentionsPerPiece, 4 * (rows + 3))));
    const window = Math.min(this.shape.window ?? 0, mostBatchWords);
    this.header.set([pieces, bags, firstRow, rows, window, ...this.addresses]);
    const parameters = [this.workspace.addressOf(this.header)];
    return this.workspace.pool.run({
      kernel: 'indexMentionsTask',
      tasks: pieces,
      work: 8 * mentions,
      parameters,
    });
  }

  /** Runs a kernel whose tasks share out the rows. */
  forEachRow(kernel: string, parameters: number[]): Promise<void> {
    return this.workspace.pool.run({
      kernel,
      tasks: rowTasks,
      work: 16 * this.mentions,
      parameters: [rowTasks, this.workspace.addressOf(this.header), ...parameters],
    });
  }
}

function shift(to: Uint32Array, from: Uint32Array, by: number): void {
  for (let i = 0; i < from.length; i++) to[i] = from[i] + by;
}
