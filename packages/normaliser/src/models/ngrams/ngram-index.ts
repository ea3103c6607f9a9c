import { log } from '@medvec/sdk/kernels';
import { InvertedIndex, type NearestRows } from '@medvec/sdk/unstable';
import type { ModelServices } from '../../services.js';
import { NumberList, stemsOf, termsOf } from './text-features.js';

export interface IndexSettings {
  /** The share of a cosine that comes from terms. The rest comes from character 2- and 3-grams. */
  termShare: number;
  /** The most postings that a search reads. */
  budget: number;
}

const unknown = -1;

/** Finds the texts nearest to another, as TF-IDF vectors of their character n-grams and their terms. */
export class NgramIndex {
  /** A 2-gram's key is its two code units. A 3-gram is found from its first 2-gram by its last unit. */
  private readonly pairs = new Map<number, number>();
  private readonly extensions: (Map<number, number> | undefined)[] = [];
  private readonly terms = new Map<string, number>();
  private readonly frequencies: number[] = [];
  /** Each feature's count in the text in hand. */
  private readonly counts: number[] = [];
  private idfs = new Float64Array();
  private unknownIdf = 0;
  private index!: InvertedIndex;

  private constructor(private readonly settings: IndexSettings) {}

  static async of(
    texts: readonly string[],
    settings: IndexSettings,
    services: ModelServices,
  ): Promise<NgramIndex> {
    const built = new NgramIndex(settings);
    const rowStarts = new Uint32Array(texts.length + 1);
    const columns = new NumberList();
    await services.each('Counting n-grams', texts, (text, row) => {
      for (const feature of built.featuresOf(text, true).features) {
        built.frequencies[feature]++;
        built.counts[feature] = 0;
        columns.push(feature);
      }
      rowStarts[row + 1] = columns.length;
    });
    const idfAt = (frequency: number) => 1 + log((1 + texts.length) / (1 + frequency));
    built.idfs = Float64Array.from(built.frequencies, idfAt);
    built.unknownIdf = idfAt(0);

    const matrix = { rowStarts, columns: columns.view(), values: new Float32Array(columns.length) };
    await services.each('Indexing', texts, (text, row) =>
      matrix.values.set(built.vectorOf(text).weights, rowStarts[row]),
    );
    const workspace = services.lastingWorkspace(InvertedIndex.bytes(matrix, built.idfs.length));
    built.index = new InvertedIndex(workspace, matrix, built.idfs.length);
    return built;
  }

  nearest(text: string, k: number): NearestRows {
    const { features, weights } = this.vectorOf(text);
    return this.index.nearest(features, weights, k, this.settings.budget);
  }

  /** Unknown features count towards the length, so that a strange phrase is close to nothing. */
  private vectorOf(text: string) {
    const { counts, idfs } = this;
    const { features, ngrams, unknownNgrams, unknownTerms } = this.featuresOf(text, false);
    const weights: number[] = [];
    const scale = (start: number, end: number, unknowns: number, share: number) => {
      let total = unknowns * this.unknownIdf;
      for (let at = start; at < end; at++) total += counts[features[at]] * idfs[features[at]];
      for (let at = start; at < end; at++) {
        weights.push(Math.sqrt((share * counts[features[at]] * idfs[features[at]]) / total));
        counts[features[at]] = 0;
      }
    };
    const termShare = features.length > ngrams || unknownTerms > 0 ? this.settings.termShare : 0;
    scale(0, ngrams, unknownNgrams, 1 - termShare);
    scale(ngrams, features.length, unknownTerms, termShare);
    return { features, weights };
  }

  /** The distinct features, n-grams first, which it also counts. They run across spaces, so word order tells. */
  private featuresOf(text: string, learn: boolean) {
    const features: number[] = [];
    let unknowns = 0;
    const count = <Key>(numbers: Map<Key, number> | undefined, key: Key): number => {
      let feature = numbers?.get(key);
      if (feature === undefined) {
        if (!learn) return (unknowns++, unknown);
        numbers!.set(key, (feature = this.frequencies.push(0) - 1));
        this.counts.push(0);
        this.extensions.push(undefined);
      }
      if (this.counts[feature]++ === 0) features.push(feature);
      return feature;
    };
    const padded = ` ${stemsOf(text)} `;
    for (let at = 1; at < padded.length; at++) {
      const pair = count(this.pairs, (padded.charCodeAt(at - 1) << 16) | padded.charCodeAt(at));
      if (at + 1 === padded.length) break;
      if (learn) this.extensions[pair] ??= new Map();
      count(pair === unknown ? undefined : this.extensions[pair], padded.charCodeAt(at + 1));
    }
    const [ngrams, unknownNgrams] = [features.length, unknowns];
    for (const term of termsOf(text)) count(this.terms, term);
    return { features, ngrams, unknownNgrams, unknownTerms: unknowns - unknownNgrams };
  }
}
