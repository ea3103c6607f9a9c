import type { Colouring, ConceptMap } from '../map/map-data.js';

export interface Neighbourhood {
  system: string;
  neighbours: { concept: number; similarity: number }[];
}

const mostMatches = 30;

/** One embedding's map, unpacked. A concept is its place in the order of frequency. */
export class Concepts {
  readonly keys: string[];
  readonly colourings: Colouring[];
  readonly positions: Float32Array;
  private readonly lists;
  private searchable: string[] | undefined;

  constructor(private readonly map: ConceptMap) {
    this.keys = map.keys;
    this.colourings = map.colourings;
    this.positions = new Float32Array(decode(map.positions));
    this.lists = map.neighbours.map(({ k, concepts, similarities }) => ({
      k,
      concepts: new Uint16Array(decode(concepts)),
      hundredths: new Int8Array(decode(similarities)),
    }));
  }

  name(concept: number): string {
    return this.map.labels[concept] || this.keys[concept];
  }

  /** The key, where the name is not already that. */
  code(concept: number): string {
    return this.map.labels[concept] ? this.keys[concept] : '';
  }

  neighbourhoods(own: number): Neighbourhood[] {
    return this.lists
      .map(({ k, concepts, hundredths }, system) => ({
        system: this.colourings[0].classes[system],
        neighbours: Array.from(concepts.subarray(own * k, (own + 1) * k), (concept, rank) => ({
          concept,
          similarity: hundredths[own * k + rank] / 100,
        })).filter(({ concept }) => concept !== own),
      }))
      .filter(({ neighbours }) => neighbours.length > 0);
  }

  /** Concepts in whose key or label every word occurs: an exact code or name first, and then the commonest. */
  search(query: string): number[] {
    const wanted = plain(query).trim();
    if (wanted === '') return [];
    const words = wanted.split(/\s+/);
    const texts = (this.searchable ??= this.keys.map((key, concept) =>
      plain(`${key}\n${this.map.labels[concept]}`),
    ));
    const found = [...texts.keys()].filter((concept) => words.every((word) => texts[concept].includes(word)));
    const isExact = (concept: number) => {
      const [key, label] = texts[concept].split('\n');
      return label === wanted || `:${key}`.endsWith(`:${wanted}`);
    };
    return [...new Set([...found.filter(isExact), ...found])].slice(0, mostMatches);
  }
}

/** Without case, accents, or the marks that codes are written with or without. */
function plain(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}|[.'’-]/gu, '')
    .toLowerCase();
}

function decode(base64: string): ArrayBuffer {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)).buffer;
}
