import type { Embedding } from '@medvec/core';
import { fromBase64, toBase64 } from './base64.js';
import type { PatientsWithBoth } from './map-data.js';

/**
 * The patients who have both of each pair of neighbours, as an embedding's provenance keeps them. Base64 of int32,
 * three for each pair: two rows of the embedding, and their `PatientsWithBoth`.
 */
export type PairEvidence = string;

/** Some pairs of rows, two numbers each, with one number for each pair in the other lists. */
export interface ReleasedPairs {
  rows: ArrayLike<number>;
  /** As the gate released them, so 0 if it withheld the pair. */
  patients: ArrayLike<number>;
  /** 1 where there may be more. */
  isBound: ArrayLike<number>;
}

export function packEvidence({ rows, patients, isBound }: ReleasedPairs): PairEvidence {
  const values = new Int32Array(3 * patients.length);
  for (let pair = 0; pair < patients.length; pair++) {
    values[3 * pair] = rows[2 * pair];
    values[3 * pair + 1] = rows[2 * pair + 1];
    values[3 * pair + 2] = isBound[pair] ? -patients[pair] : patients[pair];
  }
  return toBase64(values);
}

/** Looks up two rows. It gives null for a pair that was not counted. */
export function unpackEvidence(evidence: PairEvidence, embedding: Embedding) {
  const values = new Int32Array(fromBase64(evidence));
  // Each pair is listed under its higher row, which is the rarer concept and is near to few.
  const firsts = new Int32Array(embedding.keys.length).fill(-1);
  const nexts = new Int32Array(values.length / 3);
  for (let pair = 0; pair < nexts.length; pair++) {
    const higher = Math.max(values[3 * pair], values[3 * pair + 1]);
    nexts[pair] = firsts[higher];
    firsts[higher] = pair;
  }
  return (a: number, b: number): PatientsWithBoth | null => {
    let pair = firsts[Math.max(a, b)];
    while (pair >= 0 && values[3 * pair] + values[3 * pair + 1] !== a + b) pair = nexts[pair];
    return pair >= 0 ? values[3 * pair + 2] : null;
  };
}
