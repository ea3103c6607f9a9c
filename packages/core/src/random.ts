import { createHash } from 'node:crypto';

/** Gives a fresh generator for a purpose, such as `('shuffle', epoch)`. The same purpose gives the same numbers. */
export type RandomStreams = (...purpose: (string | number)[]) => Random;

/** The sfc32 generator. It uses integer arithmetic only, so it runs the same on every machine. */
export class Random {
  private readonly state: Uint32Array;

  constructor(...seed: (string | number)[]) {
    const digest = createHash('sha256').update(JSON.stringify(seed)).digest();
    this.state = Uint32Array.from([0, 4, 8, 12], (offset) => digest.readUInt32LE(offset));
  }

  uint32(): number {
    const state = this.state;
    const result = (state[0] + state[1] + state[3]++) >>> 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result;
  }

  /** From 0 up to, but not including, 1. */
  float(): number {
    return this.uint32() / 0x1_0000_0000;
  }

  /** A whole number from 0 to `limit − 1`. */
  below(limit: number): number {
    return Math.floor(this.float() * limit);
  }

  /** Shuffles in place. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }
}
