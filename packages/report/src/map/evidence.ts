import type { Embedding } from '@medvec/core';
import { fromBase64, toBase64 } from './base64.js';
import type { PatientsWithBoth } from './map-data.js';
import { pairId } from './neighbours.js';

/**
 * The patients who have both of each pair of neighbours, as an embedding's provenance keeps them. Base64 of int32,
 * three for each pair: two rows of the embedding, and their `PatientsWithBoth`.
 */
export type PairEvidence = string;

export interface ReleasedPair {
  rows: [number, number];
  /** As the gate released them, so 0 if it withheld the pair. */
  patients: number;
  /** Whether there may be more. */
  isBound: boolean;
}

export function packEvidence(pairs: ReleasedPair[]): PairEvidence {
  const values = new Int32Array(3 * pairs.length);
  pairs.forEach(({ rows, patients, isBound }, pair) =>
    values.set([...rows, isBound ? -patients : patients], 3 * pair),
  );
  return toBase64(values);
}

/** Looks up two rows. It gives null for a pair that was not counted. */
export function unpackEvidence(evidence: PairEvidence, embedding: Embedding) {
  const values = new Int32Array(fromBase64(evidence));
  const pairs = new Map<number, PatientsWithBoth>();
  for (let at = 0; at < values.length; at += 3)
    pairs.set(pairId(values[at], values[at + 1], embedding), values[at + 2]);
  return (a: number, b: number) => pairs.get(pairId(a, b, embedding)) ?? null;
}
