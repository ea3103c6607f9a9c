import { copyInto } from './shared-arrays.js';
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
  /** In sequences, how far a mention's context reaches. Left out, bags are sets, of at most 65,536 concepts. */
  window?: number;
}

/** The most words, as `wordsIn` counts them, in a batch. Room that a batch does not use costs nothing. */
export const mostBatchWords = 40_000_000;
const mentionsPerPiece = 1 << 18;
const rowTasks = 256;

export function wordsIn({ offsets, patients }: Bags): number {
  return offsets[patients.length] - offsets[0] + 2 * patients.length;
}

/** Each thread's dense row, of so many bytes a column, in whole cache lines. */
export function openRows(
  workspace: Workspace,
  size: number,
  bytesEach: number,
): [address: number, bytes: number] {
  const bytes = 64 * Math.ceil((bytesEach * size + 4) / 64);
  return [workspace.uint8(workspace.pool.threads * bytes).byteOffset, bytes];
}

/** A batch of bags with each concept's mentions found. See assembly/mentions.ts. */
export class MentionIndex {
  mentions = 0;
  private bags = 0;
  /** The bags that are being indexed, or have been. */
  private indexed = 0;
  private indexing: Promise<void>[] = [];
  private readonly header: Uint32Array;
  private readonly offsets: Uint32Array;
  private readonly patients: Uint32Array;
  private readonly concepts: Uint32Array;

  static bytes({ size, window }: IndexShape): number {
    return (window ? 25 : 19) * mostBatchWords + 4 * size;
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: IndexShape,
  ) {
    const words = (length: number) => workspace.uint32(length);
    this.offsets = words(mostBatchWords / 2 + 1);
    this.patients = words(mostBatchWords / 2);
    this.concepts = words(mostBatchWords);
    const [places, starts] = [words(2 * mostBatchWords), words(mostBatchWords / 4 + shape.size + 2)];
    const reaches = words((shape.window ? 2 : 0.5) * mostBatchWords);
    const arrays = [this.offsets, this.patients, places, starts, this.concepts, reaches];
    const window = Math.min(shape.window ?? 0, mostBatchWords);
    this.header = workspace.uint32([0, shape.size, window, ...arrays.map(({ byteOffset }) => byteOffset)]);
  }

  get address(): number {
    return this.header.byteOffset;
  }

  get pieces(): number {
    return this.header[0];
  }

  hasRoomFor(bags: Bags): boolean {
    return this.mentions + 2 * this.bags + wordsIn(bags) <= mostBatchWords;
  }

  clear(): void {
    this.header[0] = this.mentions = this.bags = this.indexed = 0;
  }

  /** Copies bags into the batch. The other threads index them meanwhile. */
  add({ offsets, concepts, patients }: Bags): void {
    copyInto(this.concepts, concepts.subarray(offsets[0], offsets[patients.length]), this.mentions);
    copyInto(this.patients, patients, this.bags);
    shift(this.offsets.subarray(this.bags), offsets, this.mentions - offsets[0]);
    this.mentions = this.offsets[(this.bags += patients.length)];
    this.startIndexing(0);
  }

  /** Waits until the whole batch is indexed. */
  async finish(): Promise<void> {
    if (this.indexed < this.bags) this.startIndexing(1);
    await Promise.all(this.indexing.splice(0));
  }

  /** Runs a kernel whose tasks share out the rows. */
  forEachRow(kernel: string, parameters: number[]): Promise<void> {
    return this.workspace.pool.run({
      kernel,
      tasks: rowTasks,
      work: 16 * this.mentions,
      parameters: [rowTasks, this.address, ...parameters],
    });
  }

  private startIndexing(fewestPieces: number): void {
    const mentions = this.mentions - this.offsets[this.indexed];
    const each = Math.max(mentionsPerPiece, 4 * (this.shape.size + 2));
    const tasks = Math.max(fewestPieces, Math.floor(mentions / each));
    if (tasks === 0) return;
    const parameters = [tasks, this.address, this.pieces, this.indexed, this.bags];
    const started = this.workspace.pool.start(
      [{ kernel: 'indexMentionsTask', tasks, parameters }],
      16 * mentions,
    );
    started.catch(() => {});
    this.indexing.push(started);
    this.header[0] += tasks;
    this.indexed = this.bags;
  }
}

function shift(to: Uint32Array, from: Uint32Array, by: number): void {
  for (let i = 0; i < from.length; i++) to[i] = from[i] + by;
}
