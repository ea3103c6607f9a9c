import { systemOf } from '@medvec/sdk';
import { remember, sumOf } from '@medvec/sdk/unstable';

/** Concepts that are factorised together, and the columns of a vector that say which of them are alike. */
export interface Block {
  rows: number[];
  firstColumn: number;
  rank: number;
}

const leastConcepts = 16;

/** The rows of each system. Systems that are too small to have a structure of their own count as one. */
export function systemsOf(keys: readonly string[]): number[][] {
  const systems = new Map<string, number[]>();
  keys.forEach((key, row) => remember(systems, systemOf(key), () => []).push(row));
  const small = [...systems.values()].filter((rows) => rows.length < leastConcepts).flat();
  const large = [...systems.values()].filter((rows) => rows.length >= leastConcepts);
  return small.length > 0 ? [...large, small.sort((a, b) => a - b)] : large;
}

/**
 * A block for the system of which most is known, and one for the rest. Apart, a drug's likeness to other drugs does
 * not blur its likeness to diagnoses; more blocks would leave each too few columns.
 */
export function blocksOf(systems: number[][], reliability: Float64Array, rank: number): Block[] {
  const knownOf = (rows: number[]) => sumOf(rows.map((row) => reliability[row]));
  const [main, ...others] = systems.toSorted((a, b) => knownOf(b) - knownOf(a));
  const rest = others.flat().sort((a, b) => a - b);
  if (rest.length === 0 || rank === 1) return [{ rows: [...reliability.keys()], firstColumn: 0, rank }];

  const [ofMain, ofRest] = [main, rest].map((rows) => Math.sqrt(knownOf(rows)));
  const share = Math.round((rank * ofMain) / (ofMain + ofRest));
  const mainRank = Math.min(main.length, rank - 1, Math.max(1, share, rank - rest.length));
  return [
    { rows: main, firstColumn: 0, rank: mainRank },
    { rows: rest, firstColumn: mainRank, rank: rank - mainRank },
  ];
}
