import type { Random } from '@medvec/sdk';
import { sumOf } from '@medvec/sdk/unstable';

/**
 * Walker's table for drawing by weight in constant time. Each slot is a 32-bit threshold and an alias: draw a
 * slot evenly, keep it if 32 random bits fall below the threshold, and otherwise take the alias.
 */
export function aliasTable(weights: Float64Array): Uint32Array {
  const slots = weights.length;
  const total = sumOf(weights);
  const heights = weights.map((weight) => (weight / total) * slots);
  const table = new Uint32Array(2 * slots);
  const short: number[] = [];
  const tall: number[] = [];
  heights.forEach((height, slot) => {
    table[2 * slot + 1] = slot;
    (height < 1 ? short : tall).push(slot);
  });
  while (short.length > 0 && tall.length > 0) {
    const slot = short.pop()!;
    const donor = tall[tall.length - 1];
    table[2 * slot] = heights[slot] * 2 ** 32;
    table[2 * slot + 1] = donor;
    heights[donor] -= 1 - heights[slot];
    if (heights[donor] < 1) short.push(tall.pop()!);
  }
  return table;
}

/** Draws from the table of `slots` slots that starts at slot `first` of `tables`. */
export function drawSlot(tables: Uint32Array, first: number, slots: number, random: Random): number {
  const slot = random.below(slots);
  const at = 2 * (first + slot);
  return random.uint32() < tables[at] ? slot : tables[at + 1];
}
