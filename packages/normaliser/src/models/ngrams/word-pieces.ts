import { log } from '@medvec/sdk/kernels';
import { mostCandidates, remember } from '@medvec/sdk/unstable';
import type { KernelMachine } from '../../learning/kernel-machine.js';
import type { Candidates, Evidence } from '../../learning/machine-scorer.js';
import type { ModelServices } from '../../services.js';
import { NumberList, stemsOf, termsOf } from './text-features.js';

const pieceLength = 5;
/** A piece that points to a concept less often than this is weak evidence. */
const precisionFloor = 0.02;

/** A way to cut a text into words, and a word into pieces. */
export interface Segmenter {
  wordsOf: (text: string) => string[];
  cut: (word: string) => string[];
}

/** Runs of five characters. Each word has a space at either end, and one too short for a run is a piece. */
export const characterRuns: Segmenter = {
  wordsOf: (text) => stemsOf(text).split(' '),
  cut: (word) =>
    Array.from({ length: Math.max(1, word.length + 3 - pieceLength) }, (_, at) =>
      ` ${word} `.slice(at, at + pieceLength),
    ),
};

export const wholeTerms: Segmenter = { wordsOf: termsOf, cut: (term) => [term] };

/** The numbered pieces of some texts: those of text t lie in `pieces` from `starts[t]` on. */
export class PieceTable {
  readonly numbers = new Map<string, number>();
  readonly pieces = new NumberList();
  readonly starts = [0];
  private readonly ofWord = new Map<string, number[]>();

  private constructor(private readonly segmenter: Segmenter) {}

  static async of(
    texts: readonly string[],
    segmenter: Segmenter,
    services: ModelServices,
  ): Promise<PieceTable> {
    const table = new PieceTable(segmenter);
    const { numbers, ofWord, pieces } = table;
    await services.each('Indexing words', texts, (text) => {
      for (const word of segmenter.wordsOf(text))
        remember(ofWord, word, () =>
          segmenter.cut(word).map((piece) => remember(numbers, piece, () => numbers.size)),
        );
      for (const piece of table.piecesOf(text)) pieces.push(piece);
      table.starts.push(pieces.length);
    });
    return table;
  }

  /** Those that the table has, each once. */
  piecesOf(text: string): number[] {
    const pieces: number[] = [];
    for (const word of this.segmenter.wordsOf(text)) {
      const own =
        this.ofWord.get(word) ?? this.segmenter.cut(word).flatMap((piece) => this.numbers.get(piece) ?? []);
      for (const piece of own) if (!pieces.includes(piece)) pieces.push(piece);
    }
    return pieces;
  }
}

/**
 * Weighs concepts by the pieces of a phrase. A cosine judges the phrase as a whole, and so misses one telling word
 * among many idle ones. There are four numbers for a concept: how surely the most telling piece points to it, the
 * share of the phrase that its texts cover between them, and the most of one text, and of one name, that the phrase holds.
 */
export class WordPieces implements Evidence {
  readonly kinds = 4;
  /** The examples' links are numbered first, and then the names'. */
  private readonly firstName: number;
  private readonly conceptOf: Uint32Array;
  private readonly weightOf: Float64Array;
  /** The links whose texts hold piece p lie in `links` from `starts[p]` on. */
  private readonly starts: Uint32Array;
  /** The concept of each of `links`. Most are on no shortlist, and are passed over sooner by this. */
  private readonly concepts: Uint32Array;
  private readonly links: Uint32Array;
  /** For each piece, its links' summed weight, and its IDF. */
  private readonly totals: Float64Array;
  private readonly idfs: Float64Array;
  /** For each link, the summed IDF of its pieces, and of those that the phrase in hand shares. */
  private readonly sizeOf: Float64Array;
  private readonly sharedOf: Float64Array;
  /** Each concept's place in the shortlist in hand, or −1. */
  private readonly placeOf: Int32Array;
  private readonly touched: Uint32Array;
  /** By place: the last piece met, the weight of that piece, the highest such weight, and the IDF covered. */
  private readonly byPlace = Array.from({ length: 4 }, () => new Float64Array(mostCandidates));

  /** @param mostLinks A commoner piece says little and takes long to read, so it is passed over. */
  constructor(
    private readonly table: PieceTable,
    { examples, names, concepts }: KernelMachine,
    mostLinks = Infinity,
  ) {
    const joined = (field: keyof typeof examples) => {
      const both = new Uint32Array(examples[field].length + names[field].length);
      both.set(examples[field]);
      both.set(names[field], examples[field].length);
      return both;
    };
    const [textOf, pieces, size] = [joined('texts'), table.pieces.view(), table.numbers.size];
    const eachPiece = (use: (piece: number, link: number) => void) =>
      textOf.forEach((text, link) => {
        for (let at = table.starts[text]; at < table.starts[text + 1]; at++) use(pieces[at], link);
      });
    this.firstName = examples.texts.length;
    this.conceptOf = joined('classes');
    this.weightOf = Float64Array.from(joined('counts'), Math.sqrt);
    [this.sizeOf, this.sharedOf] = [new Float64Array(textOf.length), new Float64Array(textOf.length)];
    [this.totals, this.idfs] = [new Float64Array(size), new Float64Array(size)];
    this.placeOf = new Int32Array(concepts).fill(-1);
    this.touched = new Uint32Array(textOf.length);

    const starts = (this.starts = new Uint32Array(size + 1));
    eachPiece((piece) => starts[piece + 1]++);
    for (let piece = 0; piece < size; piece++) {
      if (starts[piece + 1] > mostLinks) starts[piece + 1] = 0;
      if (starts[piece + 1] > 0) this.idfs[piece] = log(1 + textOf.length / starts[piece + 1]);
      starts[piece + 1] += starts[piece];
    }
    this.links = new Uint32Array(starts[size]);
    this.concepts = new Uint32Array(starts[size]);
    const next = starts.slice();
    eachPiece((piece, link) => {
      if (this.idfs[piece] === 0) return;
      this.concepts[next[piece]] = this.conceptOf[link];
      this.links[next[piece]++] = link;
      this.totals[piece] += this.weightOf[link];
      this.sizeOf[link] += this.idfs[piece];
    });
  }

  write(text: string, shortlist: Candidates, offset: number, stride: number): void {
    const { concepts, evidence } = shortlist;
    const { conceptOf, weightOf, sizeOf, sharedOf, placeOf, starts, links, touched, concepts: linked } = this;
    const [last, weights, precision, cover] = this.byPlace;
    for (let place = 0; place < concepts.length; place++) {
      placeOf[concepts[place]] = place;
      last[place] = -1;
      precision[place] = cover[place] = 0;
    }
    let size = 0;
    let count = 0;
    for (const piece of this.table.piecesOf(text)) {
      const idf = this.idfs[piece];
      const total = this.totals[piece] + 1;
      size += idf;
      for (let at = starts[piece], end = starts[piece + 1]; at < end; at++) {
        const place = placeOf[linked[at]];
        if (place < 0) continue;
        const link = links[at];
        if (last[place] !== piece) {
          last[place] = piece;
          weights[place] = 0;
          cover[place] += idf;
        }
        weights[place] += weightOf[link] / total;
        if (weights[place] > precision[place]) precision[place] = weights[place];
        if (sharedOf[link] === 0) touched[count++] = link;
        sharedOf[link] += idf;
      }
    }
    for (let at = 0; at < count; at++) {
      const link = touched[at];
      const to = offset + stride * placeOf[conceptOf[link]];
      const share = sharedOf[link] / sizeOf[link];
      if (share * share > evidence[to + 2]) evidence[to + 2] = share * share;
      if (link >= this.firstName && share * share > evidence[to + 3]) evidence[to + 3] = share * share;
      // A long phrase that holds most of a known text is like it, whatever their cosine.
      if (share / 2 > shortlist.similarity) shortlist.similarity = share / 2;
      sharedOf[link] = 0;
    }
    for (let place = 0; place < concepts.length; place++) {
      placeOf[concepts[place]] = -1;
      if (cover[place] === 0) continue;
      evidence[offset + stride * place] = log(1 + precision[place] / precisionFloor);
      evidence[offset + stride * place + 1] = cover[place] / size;
    }
  }
}
