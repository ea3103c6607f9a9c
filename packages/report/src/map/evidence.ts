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
export function unpackEvidence(evidence: PairEvidence) {
  const values = new Int32Array(fromBase64(evidence));
  // A hash table with chains. There may be a million pairs, for which a Map takes several times as long.
  const nexts = new Int32Array(values.length / 3);
  const firsts = new Int32Array(nexts.length + 1).fill(-1);
  const chainOf = (a: number, b: number) =>
    ((Math.imul(Math.max(a, b), 0x9e3779b1) >>> 2) + Math.min(a, b)) % firsts.length;
  for (let pair = 0; pair < nexts.length; pair++) {
    const chain = chainOf(values[3 * pair], values[3 * pair + 1]);
    nexts[pair] = firsts[chain];
    firsts[chain] = pair;
  }
  return (a: number, b: number): PatientsWithBoth | null => {
    for (let pair = firsts[chainOf(a, b)]; pair >= 0; pair = nexts[pair]) {
      const [one, other] = [values[3 * pair], values[3 * pair + 1]];
      if (one + other === a + b && (one === a || one === b)) return values[3 * pair + 2];
    }
    return null;
  };
}
