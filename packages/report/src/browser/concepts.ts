import { countOf, formatCount, Gate, indexKeys, once } from '@medvec/core';
import { foldedWords } from '@medvec/text';
import { Lookup } from '@medvec/vectors';
import { fromBase64 } from '../map/base64.js';
import type { Colouring, ConceptMap, PatientsWithBoth } from '../map/map-data.js';

export interface Neighbour {
  concept: number;
  similarity: number;
  both: PatientsWithBoth | null;
}

export interface Matches {
  /** The best first, as on the command line. */
  concepts: number[];
  /** Whether it has only part of the code that was typed, or only the start of a word. */
  isLoose(concept: number): boolean;
}

export interface Neighbourhood {
  system: string;
  neighbours: Neighbour[];
}

/** One embedding's map, unpacked. A concept is its place in the order of frequency. */
export class Concepts {
  readonly embedding: string;
  readonly keys: string[];
  readonly colourings: Colouring[];
  readonly positions: Float32Array;
  private readonly lists = once(() =>
    this.map.neighbours.map(({ k, concepts, similarities, both }) => ({
      k,
      both,
      concepts: new Uint16Array(fromBase64(concepts)),
      hundredths: new Int8Array(fromBase64(similarities)),
    })),
  );
  private readonly places = once(() => indexKeys(this.keys));
  private lookup: Lookup | undefined;

  constructor(private readonly map: ConceptMap) {
    this.embedding = map.embedding;
    this.keys = map.keys;
    this.colourings = map.colourings;
    this.positions = new Float32Array(fromBase64(map.positions));
  }

  name(concept: number): string {
    return this.map.labels[concept] || this.keys[concept];
  }

  /** The key, where the name is not already that. */
  code(concept: number): string {
    return this.map.labels[concept] ? this.keys[concept] : '';
  }

  /** In words, or nothing where they are not known. */
  patients(concept: number): string {
    const patients = this.map.patients?.[concept] ?? null;
    if (patients === null) return '';
    return typeof patients === 'number' ? countOf(patients, 'patient') : `${patients} patients`;
  }

  /** One that has none is not on the map. */
  hasNeighbours(concept: number): boolean {
    return !Number.isNaN(this.positions[2 * concept]);
  }

  neighbourhoods(own: number): Neighbourhood[] {
    return this.lists()
      .map(({ k, concepts, hundredths, both }, system) => ({
        system: this.colourings[0].classes[system],
        neighbours: Array.from(concepts.subarray(own * k, (own + 1) * k), (concept, rank) => ({
          concept,
          similarity: hundredths[own * k + rank] / 100,
          both: both?.[own * k + rank] ?? null,
        })).filter(({ concept }) => concept !== own),
      }))
      .filter(({ neighbours }) => neighbours.length > 0);
  }

  search(query: string): Matches {
    const { keys, labels } = this.map;
    this.lookup ??= new Lookup(
      { keys, labels: new Map(keys.flatMap((key, at) => (labels[at] ? [[key, labels[at]]] : []))) },
      this.places(),
    );
    const byCode = new Set(this.lookup.matches(query, { byLabel: false }));
    const typed = foldedWords(query);
    const hasAllTyped = (own: string[]) =>
      typed.every((word) => own.some((whole) => isOrIsUnder(whole, word)));
    return {
      concepts: this.lookup.suggestions(query).map((key) => this.placeOf(key)!),
      isLoose: (concept) =>
        !byCode.has(keys[concept]) && !hasAllTyped(foldedWords(`${keys[concept]} ${labels[concept]}`)),
    };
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
    const gate = new Gate();
    const all =
      total === keys.length
        ? `The ${gate.formatCount(total, 'concept')} of ${embedding}`
        : `The commonest ${formatCount(keys.length)} of the ${formatCount(total)} concepts of ${embedding}`;
    const alone = keys.filter((_, concept) => !this.hasNeighbours(concept)).length;
    return alone === 0
      ? `${all}.`
      : `${all}, except for ${gate.formatCount(alone)} with too little evidence to have neighbours, which search still finds.`;
  }
}

/** The code 250.01 is under 250 and 250.0, but not under 25. */
function isOrIsUnder(word: string, typed: string): boolean {
  return word === typed || word.startsWith(typed.includes('.') ? typed : `${typed}.`);
}
