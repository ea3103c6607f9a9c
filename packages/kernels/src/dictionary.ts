import type { Workspace } from './workspace.js';

/** A cell, and the number that it has together with the cells before it in its field. */
export type EntryVisitor = (number: number, step: number, parent: number, start: number, end: number) => void;

export interface DictionaryLimits {
  entries: number;
  bytes: number;
}

/** Enough for four million patients and their codes, so that only stranger columns fill it. */
export const usualLimits: DictionaryLimits = { entries: 1 << 23, bytes: 3 << 27 };
/** While it can grow, few slots are taken, so that nearly every value lies in its first. */
const fewestSlots = 1 << 18;
/** Room for the entries that threads have begun when it becomes full. */
const spare = { slots: 256, bytes: 1 << 26 };
/** The words of assembly/dictionary.ts's `Dictionary`. */
const [slotMask, mostEntries, entries, entriesEnd] = [1, 2, 4, 5];

/** The numbers of distinct values. See assembly/dictionary.ts. */
export class Dictionary {
  readonly address: number;
  /** The entries' bytes. */
  readonly bytes: Buffer;
  private readonly state: Uint32Array;
  private readonly slots: Uint32Array;
  private readonly words: Uint32Array;
  /** The number of the first entry since it was last emptied. */
  oldest = 0;
  /** The words of the entries that have been visited, and of those that no thread is still writing. */
  private visited = 0;
  private settled = 0;

  static bytes(limits: DictionaryLimits): number {
    return 4 * slotsFor(limits.entries) + limits.bytes + spare.bytes;
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly limits: DictionaryLimits,
  ) {
    this.slots = workspace.uint32(slotsFor(limits.entries));
    this.words = workspace.uint32((limits.bytes + spare.bytes) / 4);
    const start = this.words.byteOffset;
    this.bytes = Buffer.from(this.words.buffer, start, this.words.byteLength);
    this.state = workspace.uint32([this.slots.byteOffset, 0, 0, start + limits.bytes, 0, start]);
    this.address = this.state.byteOffset;
    this.resize(Math.min(fewestSlots, this.slots.length));
  }

  /** Numbers run from 0 up to this. */
  get size(): number {
    return this.state[entries];
  }

  /** Whether it must make room before it takes more. */
  get isFull(): boolean {
    return this.isSpent || this.size >= this.state[mostEntries];
  }

  /** Call it while no thread is at work. The entries so far can then be visited, even as more are added. */
  settle(): void {
    this.settled = (this.state[entriesEnd] - this.words.byteOffset) / 4;
  }

  /** Visits the settled entries that are new, each after its parent. `start` and `end` are places in `bytes`. */
  visitNew(visit: EntryVisitor): void {
    const { words, settled: end } = this;
    let at = this.visited;
    for (; at < end; at += 4 + 4 * Math.ceil(Math.max(1, words[at + 1]) / 16))
      visit(words[at + 2], words[at + 3], words[at], 4 * at + 16, 4 * at + 16 + words[at + 1]);
    this.visited = at;
  }

  /** Grows. At its limits it is emptied, and a value that comes again gets a new number. */
  makeRoom(): void {
    const { state, words } = this;
    if (this.isSpent)
      [this.oldest, this.visited, this.settled, state[entriesEnd]] = [this.size, 0, 0, words.byteOffset];
    this.resize(Math.min(4 * (state[slotMask] + 1), this.slots.length));
  }

  private get isSpent(): boolean {
    const { state, words, limits } = this;
    return this.size - this.oldest >= limits.entries || state[entriesEnd] - words.byteOffset >= limits.bytes;
  }

  private resize(slots: number): void {
    this.slots.fill(0, 0, this.state[slotMask] + 1);
    this.state[slotMask] = slots - 1;
    this.state[mostEntries] =
      this.oldest + Math.min(slots === this.slots.length ? slots / 2 : slots / 8, this.limits.entries);
    this.workspace.pool.exports.fillSlots(this.address, this.words.byteOffset);
  }
}

function slotsFor(entries: number): number {
  return Math.max(spare.slots, 2 ** Math.ceil(Math.log2(2 * entries)));
}
