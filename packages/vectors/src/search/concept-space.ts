import { bareCode, canonicalSystem, systemOf } from '@medvec/codes';
import {
  compareText,
  countOf,
  dimensionsOf,
  formatCount,
  indexKeys,
  InputError,
  listOf,
  once,
  remember,
  suggest,
  vectorAt,
} from '@medvec/core';
import type { Embedding } from '@medvec/core';
import { cosine, hasDirection } from './cosine.js';
import { Lookup } from './lookup.js';

export interface Neighbour {
  key: string;
  label: string | null;
  similarity: number;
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

const mostListed = 20;

/** An embedding to query. A concept is a key, a code in any usual spelling, or words of its label. */
export class ConceptSpace implements Embedding {
  readonly keys: string[];
  readonly vectors: Embedding['vectors'];
  readonly labels: Embedding['labels'];
  readonly counts: Embedding['counts'];
  readonly patients: Embedding['patients'];
  readonly #rowOf = once(() => indexKeys(this.keys));
  readonly #lookup = once(() => new Lookup(this, this.#rowOf()));

  constructor({ keys, vectors, labels, counts, patients }: Embedding) {
    this.keys = keys;
    this.vectors = vectors;
    this.labels = labels;
    this.counts = counts;
    this.patients = patients;
  }

  get dimensions(): number {
    return dimensionsOf(this);
  }

  /** The code systems of the keys, in order of first appearance. */
  get systems(): string[] {
    return this.#lookup().systems;
  }

  /** Every key that the text may stand for, the most frequent first. */
  search(text: string): string[] {
    return this.#lookup().matches(text);
  }

  /** As `search`, but never by label. */
  keysForCode(code: string): string[] {
    return this.#lookup().matches(code, { byLabel: false });
  }

  /** The one key that the text stands for. Where it fits several, the error lists them. */
  find(concept: string): string {
    if (this.#rowOf().has(concept)) return concept;
    const keys = this.search(concept);
    if (keys.length === 1) return keys[0];
    if (keys.length > 1) {
      throw new InputError(
        `"${concept}" fits ${countOf(keys.length, 'concept')}. Give one key:${this.#list(keys)}`,
      );
    }
    const below = this.keys.filter((key) => bareCode(key).startsWith(bareCode(concept))).sort(compareText);
    throw new InputError(
      `No concept has the code ${this.labels?.size ? 'or label ' : ''}"${concept}". ` +
        (this.labels?.size ? '' : 'There are no labels to search. ') +
        (below.length > 0
          ? `These codes start so:${this.#list(below)}`
          : `The keys look like ${this.keys.slice(0, 3).join(', ')}.`),
    );
  }

  /** A copy of a concept's vector. */
  vector(concept: string): Float32Array {
    return vectorAt(this, this.#rowOf().get(this.find(concept))!).slice();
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
    const found: Neighbour[] = [];
    this.keys.forEach((key, row) => {
      const isWanted = (systems.length === 0 || systems.includes(systemOf(key))) && (where?.(key) ?? true);
      if (!isWanted || !hasDirection(this, row)) return;
      found.push({
        key,
        label: this.labels?.get(key) ?? null,
        similarity: cosine(vector, vectorAt(this, row)),
      });
    });
    found.sort((a, b) => b.similarity - a.similarity);
    return by ? firstOfEach(found, k, by === 'system' ? (key) => [systemOf(key)] : by) : found.slice(0, k);
  }

  #list(keys: readonly string[]): string {
    const lines = keys.slice(0, mostListed).map((key) => `${key}  ${this.labels?.get(key) ?? ''}`.trimEnd());
    if (keys.length > mostListed) lines.push(`and ${formatCount(keys.length - mostListed)} more`);
    return lines.map((line) => `\n  ${line}`).join('');
  }

  /** One of `systems`, from any spelling of its name. */
  systemNamed(name: string): string {
    const wanted = canonicalSystem(name);
    const system =
      this.systems.find((own) => own === wanted) ??
      this.systems.find((own) => own.toLowerCase() === wanted.toLowerCase());
    if (!system) throw new InputError(`No key is of the system "${name}". ${suggest(name, this.systems)}`);
    return system;
  }
}

function firstOfEach(
  neighbours: Neighbour[],
  k: number,
  groupsOf: (key: string) => readonly string[],
): Neighbour[] {
  const groups = new Map<string, Neighbour[]>();
  for (const neighbour of neighbours) {
    for (const group of groupsOf(neighbour.key)) {
      const members = remember(groups, group, () => []);
      if (members.length < k) members.push({ ...neighbour, group });
    }
  }
  return [...groups.values()].flat();
}

function without(keys: string[], options: NeighbourOptions): NeighbourOptions {
  return { ...options, where: (key) => !keys.includes(key) && (options.where?.(key) ?? true) };
}
