import { remember } from '@medvec/core';
import { log } from '@medvec/kernels';
import type { Prior } from '../learning/calibration.js';
import type { KernelMachine } from '../learning/kernel-machine.js';

const pieceLength = 5;
/** A piece that points to a concept less often than this says little for it. */
const faintestPointer = 0.02;

/** For the evidence of `WordPieces`, in its order. */
export const piecesPrior: Prior = [
  { usual: 0.5, leeway: 0.5 },
  { usual: 0.8, leeway: 1 },
  { usual: 0.7, leeway: 1 },
  { usual: -0.3, leeway: 1 },
];

/** An example or a name of a concept. */
interface Use {
  concept: number;
  isName: boolean;
  weight: number;
  /** The summed rarity of its pieces, and of those that the phrase in hand shares. */
  size: number;
  shared: number;
}

interface Piece {
  uses: Use[];
  weight: number;
  rarity: number;
}

/**
 * Weighs concepts by runs of five characters within a phrase's words. A cosine judges the phrase as a whole, and so
 * misses one telling word among many idle ones.
 */
export class WordPieces {
  private readonly pieces = new Map<string, Piece>();
  /** Each concept's place in the shortlist in hand, or −1. */
  private readonly places: Int32Array;

  constructor({ texts, examples, names, concepts }: KernelMachine) {
    this.places = new Int32Array(concepts).fill(-1);
    for (const links of [examples, names]) {
      links.texts.forEach((text, link) => {
        const weight = Math.sqrt(links.counts[link]);
        const use = { concept: links.classes[link], isName: links === names, weight, size: 0, shared: 0 };
        for (const key of piecesOf(texts[text])) {
          const piece = remember(this.pieces, key, (): Piece => ({ uses: [], weight: 0, rarity: 0 }));
          piece.uses.push(use);
          piece.weight += weight;
        }
      });
    }
    for (const piece of this.pieces.values()) {
      piece.rarity = log(1 + (examples.texts.length + names.texts.length) / piece.uses.length);
      for (const use of piece.uses) use.size += piece.rarity;
    }
  }

  /**
   * Four lists, each with a number for every concept: how surely the most telling piece points to it, the share of
   * the phrase that its texts cover between them, and the most of one text, and of one name, that the phrase holds.
   */
  weigh(phrase: string, concepts: readonly number[]): number[][] {
    const [pointer, cover, heldText, heldName, weights] = Array.from({ length: 5 }, () =>
      concepts.map(() => 0),
    );
    const pieces = [...piecesOf(phrase)].flatMap((key) => this.pieces.get(key) ?? []);
    const size = pieces.reduce((sum, { rarity }) => sum + rarity, 0);
    const touched: Use[] = [];
    concepts.forEach((concept, place) => (this.places[concept] = place));
    for (const { uses, weight, rarity } of pieces) {
      weights.fill(0);
      for (const use of uses) {
        const place = this.places[use.concept];
        if (place < 0) continue;
        if (weights[place] === 0) cover[place] += rarity / size;
        weights[place] += use.weight;
        pointer[place] = Math.max(pointer[place], weights[place] / (weight + 1));
        if (use.shared === 0) touched.push(use);
        use.shared += rarity;
      }
    }
    for (const use of touched) {
      const place = this.places[use.concept];
      const share = use.shared / use.size;
      heldText[place] = Math.max(heldText[place], share * share);
      if (use.isName) heldName[place] = Math.max(heldName[place], share * share);
      use.shared = 0;
    }
    for (const concept of concepts) this.places[concept] = -1;
    return [pointer.map((share) => share && log(1 + share / faintestPointer)), cover, heldText, heldName];
  }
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
