import { log, type SparseMatrix, type Workspace } from '@medvec/sdk/kernels';
import type { Services } from '../../services.js';

/** Finds the cosine between a text and many others, as TF-IDF vectors of their character 2- and 3-grams. */
export class NgramIndex {
  private readonly numbers = new Map<number, number>();
  /** For each n-gram, the square of its weight. */
  private readonly idfs: Float64Array;
  private readonly unknownIdf: number;
  private readonly workspace: Workspace;
  /** A row an n-gram, and a column a text. */
  private readonly postings: SparseMatrix;
  private readonly sums: Float32Array;

  constructor(texts: readonly string[], services: Services) {
    const frequencies: number[] = [];
    for (const text of texts) {
      for (const ngram of countNgrams(text).keys()) {
        if (!this.numbers.has(ngram)) this.numbers.set(ngram, frequencies.push(0) - 1);
        frequencies[this.numbers.get(ngram)!]++;
      }
    }
    const idfAt = (frequency: number) => 1 + log((1 + texts.length) / (1 + frequency));
    this.idfs = Float64Array.from(frequencies, idfAt);
    this.unknownIdf = idfAt(0);

    let total = 0;
    const rowStarts = Uint32Array.from([0, ...frequencies], (frequency) => (total += frequency));
    this.workspace = services.lastingWorkspace(4 * (2 * total + texts.length));
    const [columns, values] = [this.workspace.uint32(total), this.workspace.float32(total)];
    this.postings = { rowStarts, columns, values };
    this.sums = this.workspace.float32(texts.length);
    const next = rowStarts.slice();
    texts.forEach((text, index) => {
      for (const [ngram, value] of this.vectorOf(text)) {
        columns[next[ngram]] = index;
        values[next[ngram]++] = value;
      }
    });
  }

  /** Fills `cosines` for as many texts as it has room for. */
  compare(query: string, cosines: Float32Array): void {
    const sums = this.sums.subarray(0, cosines.length);
    this.workspace.sumSparseRows(sums, this.postings, this.vectorOf(query));
    cosines.set(sums);
  }

  /** Unknown n-grams count towards the length, so that a strange phrase is close to nothing. */
  private vectorOf(text: string): [ngram: number, value: number][] {
    const squares: [number, number][] = [];
    let total = 0;
    for (const [ngram, count] of countNgrams(text)) {
      const number = this.numbers.get(ngram);
      const square = count * (number === undefined ? this.unknownIdf : this.idfs[number]);
      if (number !== undefined) squares.push([number, square]);
      total += square;
    }
    return squares.map(([number, square]) => [number, Math.sqrt(square / total)]);
  }
}

/** N-grams run across spaces, or "left to right" would equal "right to left". Each is a number in base 65,536. */
function countNgrams(text: string): Map<number, number> {
  const padded = ` ${text} `;
  const counts = new Map<number, number>();
  const add = (ngram: number) => counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  for (let at = 1; at < padded.length; at++) {
    const pair = padded.charCodeAt(at - 1) * 0x1_0000 + padded.charCodeAt(at);
    add(pair);
    if (at + 1 < padded.length) add(pair * 0x1_0000 + padded.charCodeAt(at + 1));
  }
  return counts;
}
