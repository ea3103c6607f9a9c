import { formatCount, Gate, indexKeys, once } from '@medvec/core';
import { Lookup } from '@medvec/vectors';
import type { Colouring, ConceptMap } from '../map/map-data.js';

export interface Neighbourhood {
  system: string;
  neighbours: { concept: number; similarity: number }[];
}

/** One embedding's map, unpacked. A concept is its place in the order of frequency. */
export class Concepts {
  readonly embedding: string;
  readonly keys: string[];
  readonly colourings: Colouring[];
  readonly positions: Float32Array;
  private readonly lists = once(() =>
    this.map.neighbours.map(({ k, concepts, similarities }) => ({
      k,
      concepts: new Uint16Array(decode(concepts)),
      hundredths: new Int8Array(decode(similarities)),
    })),
  );
  private readonly places = once(() => indexKeys(this.keys));
  private lookup: Lookup | undefined;

  constructor(private readonly map: ConceptMap) {
    this.embedding = map.embedding;
    this.keys = map.keys;
    this.colourings = map.colourings;
    this.positions = new Float32Array(decode(map.positions));
  }

  name(concept: number): string {
    return this.map.labels[concept] || this.keys[concept];
  }

  /** The key, where the name is not already that. */
  code(concept: number): string {
    return this.map.labels[concept] ? this.keys[concept] : '';
  }

  neighbourhoods(own: number): Neighbourhood[] {
    return this.lists()
      .map(({ k, concepts, hundredths }, system) => ({
        system: this.colourings[0].classes[system],
        neighbours: Array.from(concepts.subarray(own * k, (own + 1) * k), (concept, rank) => ({
          concept,
          similarity: hundredths[own * k + rank] / 100,
        })).filter(({ concept }) => concept !== own),
      }))
      .filter(({ neighbours }) => neighbours.length > 0);
  }

  /** The best matches first, as on the command line. */
  search(query: string): number[] {
    const { keys, labels } = this.map;
    this.lookup ??= new Lookup(
      { keys, labels: new Map(keys.flatMap((key, at) => (labels[at] ? [[key, labels[at]]] : []))) },
      this.places(),
    );
    return this.lookup.suggestions(query).map((key) => this.placeOf(key)!);
  }

  labelOf(key: string): string {
    return this.map.labels[this.placeOf(key) ?? -1] ?? '';
  }

  placeOf(key: string): number | undefined {
    return this.places().get(key);
  }

  /** Why a concept may be missing though it has a vector, if any is. */
  get notDrawn(): string | undefined {
    const { total, keys, embedding } = this.map;
    if (total === keys.length) return undefined;
    return `Only the commonest ${formatCount(keys.length)} concepts of ${embedding} are drawn. The rarer ones have vectors too, and "medvec neighbours" finds them.`;
  }

  get description(): string {
    const { total, keys, embedding } = this.map;
    return total === keys.length
      ? `The ${new Gate().formatCount(total, 'concept')} of ${embedding}.`
      : `The commonest ${formatCount(keys.length)} of the ${formatCount(total)} concepts of ${embedding}.`;
  }
}

function decode(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}
