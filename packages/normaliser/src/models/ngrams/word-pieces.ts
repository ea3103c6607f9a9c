import { remember } from '@medvec/sdk';
import { log } from '@medvec/sdk/kernels';
import type { Prior } from '../../learning/calibration.js';
import type { KernelMachine } from '../../learning/kernel-machine.js';

const pieceLength = 5;
/** A piece that points to a concept less often than this is weak evidence. */
const precisionFloor = 0.02;

/** For the evidence of `WordPieces`, in its order. */
export const piecesPrior: Prior = [
  { mean: 0.5, deviation: 0.5 },
  { mean: 0.8, deviation: 1 },
  { mean: 0.7, deviation: 1 },
  { mean: -0.3, deviation: 1 },
];

interface Piece {
  /** The links whose texts hold it, and their summed weight. */
  links: number[];
  weight: number;
  idf: number;
}

/**
 * Weighs concepts by runs of five characters within a phrase's words. A cosine judges the phrase as a whole, and so
 * misses one telling word among many idle ones.
 */
export class WordPieces {
  private readonly pieces = new Map<string, Piece>();
  /** The examples' links are numbered first, and then the names'. */
  private readonly firstName: number;
  private readonly conceptOf: Uint32Array;
  private readonly weightOf: Float64Array;
  /** For each link, the summed idf of its pieces, and of those that the phrase in hand shares. */
  private readonly sizeOf: Float64Array;
  private readonly sharedOf: Float64Array;
  /** Each concept's place in the shortlist in hand, or −1. */
  private readonly placeOf: Int32Array;

  constructor({ texts, examples, names, concepts }: KernelMachine) {
    this.firstName = examples.texts.length;
    this.conceptOf = Uint32Array.from([...examples.classes, ...names.classes]);
    this.weightOf = Float64Array.from([...examples.counts, ...names.counts], Math.sqrt);
    this.sizeOf = new Float64Array(this.conceptOf.length);
    this.sharedOf = new Float64Array(this.conceptOf.length);
    this.placeOf = new Int32Array(concepts).fill(-1);
    [...examples.texts, ...names.texts].forEach((text, link) => {
      for (const key of piecesOf(texts[text])) {
        const piece = remember(this.pieces, key, (): Piece => ({ links: [], weight: 0, idf: 0 }));
        piece.links.push(link);
        piece.weight += this.weightOf[link];
      }
    });
    for (const piece of this.pieces.values()) {
      piece.idf = log(1 + this.conceptOf.length / piece.links.length);
      for (const link of piece.links) this.sizeOf[link] += piece.idf;
    }
  }

  /**
   * Four lists, each with a number for every concept: how surely the most telling piece points to it, the share of
   * the phrase that its texts cover between them, and the most of one text, and of one name, that the phrase holds.
   */
  weigh(phrase: string, concepts: readonly number[]): Float64Array[] {
    const { conceptOf, weightOf, sizeOf, sharedOf, placeOf } = this;
    const { length } = concepts;
    const lists = new Float64Array(5 * length);
    const list = (index: number) => lists.subarray(index * length, (index + 1) * length);
    const [precision, cover, heldText, heldName, weights] = [list(0), list(1), list(2), list(3), list(4)];
    const touched: number[] = [];
    let size = 0;
    concepts.forEach((concept, place) => (placeOf[concept] = place));
    for (const key of piecesOf(phrase)) {
      const piece = this.pieces.get(key);
      if (!piece) continue;
      const { links, weight, idf } = piece;
      size += idf;
      weights.fill(0);
      for (let i = 0; i < links.length; i++) {
        const link = links[i];
        const place = placeOf[conceptOf[link]];
        if (place < 0) continue;
        if (weights[place] === 0) cover[place] += idf;
        weights[place] += weightOf[link] / (weight + 1);
        raise(precision, place, weights[place]);
        if (sharedOf[link] === 0) touched.push(link);
        sharedOf[link] += idf;
      }
    }
    for (const link of touched) {
      const place = placeOf[conceptOf[link]];
      const share = sharedOf[link] / sizeOf[link];
      raise(heldText, place, share * share);
      if (link >= this.firstName) raise(heldName, place, share * share);
      sharedOf[link] = 0;
    }
    concepts.forEach((concept, place) => {
      placeOf[concept] = -1;
      if (cover[place] === 0) return;
      cover[place] /= size;
      precision[place] = log(1 + precision[place] / precisionFloor);
    });
    return [precision, cover, heldText, heldName];
  }
}

function raise(list: Float64Array, place: number, value: number): void {
  if (value > list[place]) list[place] = value;
}

/** Each word has a space at either end. A word too short for one piece is a piece. */
function piecesOf(text: string): Set<string> {
  const pieces = new Set<string>();
  for (const word of text.split(' ')) {
    const padded = ` ${word} `;
    for (let at = 0; at === 0 || at + pieceLength <= padded.length; at++)
      pieces.add(padded.slice(at, at + pieceLength));
  }
  return pieces;
}
