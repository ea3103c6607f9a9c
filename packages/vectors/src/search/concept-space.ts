import { systemOf } from '@medvec/codes';
import { dimensionsOf, InputError, listOf, remember, vectorAt, type Embedding } from '@medvec/core';
import { highest } from '@medvec/numerics';
import { ConceptFinder } from './concept-finder.js';
import { cosine, hasDirection } from './cosine.js';

export interface Neighbour {
  key: string;
  label: string | null;
  similarity: number;
  /** Distinct patients, where the vectors came with that number. */
  patients?: number;
  /** Where neighbours are listed by group. */
  group?: string;
}

export interface NeighbourOptions {
  /** How many to give. The default is 10. */
  k?: number;
  /** Only concepts of this code system, or of these. */
  system?: string | string[];
  /** Only the keys that pass. */
  where?: (key: string) => boolean;
  /** Gives `k` of each code system, or of each of the groups that this names for a key. */
  by?: 'system' | ((key: string) => readonly string[]);
}

/** An embedding to query. A concept is a key, a code in any usual spelling, or words of its label. */
export class ConceptSpace extends ConceptFinder implements Embedding {
  readonly vectors: Embedding['vectors'];
  readonly patients: Embedding['patients'];

  constructor(embedding: Embedding) {
    super(embedding);
    this.vectors = embedding.vectors;
    this.patients = embedding.patients;
  }

  get dimensions(): number {
    return dimensionsOf(this);
  }

  /** False where the records say too little of a concept to place it. Its vector is then zero, and near to nothing. */
  hasEvidence(concept: string): boolean {
    return hasDirection(this, this.rowOf(concept));
  }

  /** A copy of a concept's vector. */
  vector(concept: string): Float32Array {
    return vectorAt(this, this.rowOf(concept)).slice();
  }

  /** The cosine of two concepts' vectors. */
  similarity(a: string, b: string): number {
    return cosine(this.vector(a), this.vector(b));
  }

  /** The other concepts nearest to one, by cosine. */
  neighbours(concept: string, options: NeighbourOptions = {}): Neighbour[] {
    return this.nearest(this.vector(concept), without([this.find(concept)], options));
  }

  /** `a` is to `b` as `c` is to what? `b` stays a candidate: two drugs may treat the same disease. */
  analogy(a: string, b: string, c: string, options: NeighbourOptions = {}): Neighbour[] {
    const [from, to, start] = [a, b, c].map((concept) => this.vector(concept));
    if (![a, b, c].every((concept) => this.hasEvidence(concept))) return [];
    const shifted = start.map((value, column) => value - from[column] + to[column]);
    return this.nearest(shifted, without([this.find(a), this.find(c)], options));
  }

  /** The concepts nearest to any vector, by cosine. A zero vector has none, and is never among them. */
  nearest(vector: ArrayLike<number>, { k = 10, system, where, by }: NeighbourOptions = {}): Neighbour[] {
    if (!Number.isInteger(k) || k < 1) throw new InputError('"k" must be a whole number, 1 or more.');
    if (vector.length !== this.dimensions) {
      throw new RangeError(
        `The vector has ${vector.length} dimensions, and the embedding ${this.dimensions}.`,
      );
    }
    const systems = listOf(system).map((name) => this.systemNamed(name));
    if (Array.from(vector).every((value) => value === 0)) return [];
    const groupsOf = by === 'system' ? (key: string) => [systemOf(key)] : (by ?? (() => ['']));
    const groups = new Map<string, number[]>();
    const similarities = new Float64Array(this.keys.length);
    this.keys.forEach((key, row) => {
      const isWanted = (systems.length === 0 || systems.includes(systemOf(key))) && (where?.(key) ?? true);
      if (!isWanted || !hasDirection(this, row)) return;
      similarities[row] = cosine(vector, vectorAt(this, row));
      for (const group of groupsOf(key)) remember(groups, group, () => []).push(row);
    });
    const positive = similarities.map((similarity) => similarity + 2);
    return [...groups]
      .map(([group, rows]) => ({ group, rows: highest(positive, k, Uint32Array.from(rows), rows.length) }))
      .sort((a, b) => positive[b.rows[0]] - positive[a.rows[0]] || a.rows[0] - b.rows[0])
      .flatMap(({ group, rows }) =>
        rows.map((row) => ({ ...this.#neighbour(this.keys[row], similarities[row]), ...(by && { group }) })),
      );
  }

  #neighbour(key: string, similarity: number): Neighbour {
    const patients = this.patients?.get(key);
    return {
      key,
      label: this.labels?.get(key) ?? null,
      similarity,
      ...(patients !== undefined && { patients }),
    };
  }
}

function without(keys: string[], options: NeighbourOptions): NeighbourOptions {
  return { ...options, where: (key) => !keys.includes(key) && (options.where?.(key) ?? true) };
}
