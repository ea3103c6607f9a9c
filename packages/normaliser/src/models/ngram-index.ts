import { log } from '@medvec/kernels';

/** Finds the cosine between a text and many others, as TF-IDF vectors of their character 2- and 3-grams. */
export class NgramIndex {
  private readonly numbers = new Map<number, number>();
  /** For each n-gram, the square of its weight. */
  private readonly rarities: Float64Array;
  private readonly rarityOfUnknown: number;
  /** N-gram `g` occurs in the texts from `starts[g]` up to `starts[g + 1]`, in ascending order. */
  private readonly starts: Uint32Array;
  private readonly texts: Uint32Array;
  private readonly values: Float32Array;

  constructor(texts: readonly string[]) {
    const frequencies: number[] = [];
    for (const text of texts) {
      for (const ngram of countNgrams(text).keys()) {
        if (!this.numbers.has(ngram)) this.numbers.set(ngram, frequencies.push(0) - 1);
        frequencies[this.numbers.get(ngram)!]++;
      }
    }
    const rarityAt = (frequency: number) => 1 + log((1 + texts.length) / (1 + frequency));
    this.rarities = Float64Array.from(frequencies, rarityAt);
    this.rarityOfUnknown = rarityAt(0);

    let total = 0;
    this.starts = Uint32Array.from([0, ...frequencies], (frequency) => (total += frequency));
    this.texts = new Uint32Array(total);
    this.values = new Float32Array(total);
    const next = this.starts.slice();
    texts.forEach((text, index) => {
      for (const [ngram, value] of this.vectorOf(text)) {
        this.texts[next[ngram]] = index;
        this.values[next[ngram]++] = value;
      }
    });
  }

  /** Fills `cosines` for as many texts as it has room for. */
  compare(query: string, cosines: Float32Array): void {
    const { starts, texts, values } = this;
    cosines.fill(0);
    for (const [ngram, value] of this.vectorOf(query)) {
      for (let at = starts[ngram], end = starts[ngram + 1]; at < end && texts[at] < cosines.length; at++) {
        cosines[texts[at]] += value * values[at];
      }
    }
  }

  /** Unknown n-grams count towards the length, so that a strange phrase is close to nothing. */
  private vectorOf(text: string): [ngram: number, value: number][] {
    const squares: [number, number][] = [];
    let total = 0;
    for (const [ngram, count] of countNgrams(text)) {
      const number = this.numbers.get(ngram);
      const square = count * (number === undefined ? this.rarityOfUnknown : this.rarities[number]);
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
