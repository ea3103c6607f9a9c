import type { Random } from '@medvec/sdk';
import { SkipgramModel } from '@medvec/sdk/unstable';
import { wordsPerChunk } from './sampler.js';

const { wordsPerTile } = SkipgramModel;

/** The most words in a chunk: the last bag's context and padding may run over. */
export function mostWords(window: number): number {
  return wordsPerChunk + 2 * window + wordsPerTile;
}

/** Lays bags end to end, giving each word a reach drawn from 1 to `window` that stops at its bag's ends. */
export class ChunkWriter {
  private readonly words: Uint32Array;
  private length = 0;

  /** @param alignTiles Starts each bag on a new tile. */
  constructor(
    private readonly window: number,
    private readonly alignTiles: boolean,
    private readonly random: Random,
  ) {
    this.words = new Uint32Array(2 * mostWords(window));
  }

  get isFull(): boolean {
    return this.length >= wordsPerChunk;
  }

  /** Writes as many as fit of a bag's words, starting at `from`, and gives the first that is left. */
  write(bag: Uint32Array, size: number, from: number): number {
    const { words, window, random } = this;
    const to = Math.min(size, from + wordsPerChunk - this.length);
    let length = this.length;
    // Where a bag is cut, words from beyond the cut come along as context, with no reach of their own.
    for (let i = Math.max(0, from - window), end = Math.min(size, to + window); i < end; i++) {
      const reach = i >= from && i < to ? 1 + random.below(window) : 0;
      words[2 * length] = bag[i];
      words[2 * length++ + 1] = Math.min(reach, i) + (Math.min(reach, size - 1 - i) << 16);
    }
    while (this.alignTiles && length % wordsPerTile !== 0) {
      words[2 * length] = bag[0];
      words[2 * length++ + 1] = 0;
    }
    this.length = length;
    return to;
  }

  /** Gives what has been written, and starts again over the same memory. */
  take(): Uint32Array {
    const chunk = this.words.subarray(0, 2 * this.length);
    this.length = 0;
    return chunk;
  }
}
